//! What a model-backed house needs from the machine.

use crate::support::*;
use tempfile::TempDir;

#[tokio::test]
async fn only_an_https_model_needs_ca_certificates() {
    let folder = TempDir::new().unwrap();
    let without_certificates = |scheme: &str| {
        let bot =
            format!("[[bot]]\nname = 'ada'\nmodel = 'm'\nbase_url = '{scheme}://127.0.0.1:1'");
        std::fs::write(folder.path().join("house.toml"), bot).unwrap();
        let mut command = wolfmoot(folder.path(), "--listen 127.0.0.1:0");
        command.env("WOLFMOOT_HOUSE", "house.toml");
        command.env("SSL_CERT_FILE", "/dev/null").env_remove("SSL_CERT_DIR");
        command
    };
    let refusal = without_certificates("https").output().await.unwrap().stderr;
    assert!(String::from_utf8(refusal).unwrap().contains("line 4: https needs CA certificates"));
    let server = Server::spawn(without_certificates("http")).await;
    assert_eq!(server.client.get("/api/bots/house-ada").await.unwrap()["model"], "m");
}
