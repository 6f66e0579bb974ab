//! The house file: what it may look like, and how its mistakes are reported.

use crate::cli::Cli;
use crate::tests::support::*;
use clap::Parser;
use tempfile::TempDir;

const BOT: &str = "[[bot]]\nname = 'ada'\nbase_url = 'http://127.0.0.1:1/v1'\nmodel = 'm-1'\n";

async fn complaint(contents: &str) -> String {
    let folder = TempDir::new().unwrap();
    let (file, database) = (folder.path().join("house.toml"), folder.path().join("arena.db"));
    std::fs::write(&file, contents).unwrap();
    let (house, db) = (file.to_str().unwrap(), database.to_str().unwrap());
    let cli =
        Cli::parse_from(["wolfmoot", "--listen", "127.0.0.1:0", "--db", db, "--house", house]);
    let complaint = cli.serve.start(None).await.err().expect(contents);
    assert!(!database.exists());
    complaint
}

#[tokio::test]
async fn a_mistake_is_one_line_with_its_line_number_and_no_secret() {
    let with = |line: &str| format!("{BOT}{line}\n");
    let cases = [
        (with("key = 'sk-secret'"), "line 5: unknown field `key`"),
        (with("key_env = 'sk-secret'"), "line 5: key_env must name an environment variable"),
        (with("key_env = ''"), "line 5: key_env must name an environment variable"),
        (with("key_env = sk-secret"), "line 5: "),
        (with("key_env = 'WOLFMOOT_NO_KEY'"), "line 5: the environment variable WOLFMOOT_NO_KEY"),
        (with("weight = 0"), "line 5: weight must be a number above 0"),
        (with("weight = nan"), "line 5: weight must be"),
        (with("weight = 'heavy'"), "line 5: weight must be"),
        (with("seats = 13"), "line 5: seats must be a whole number from 1 to 12"),
        (
            with(&format!("seats = 2\n{}", BOT.replace("ada", "ada-2"))),
            "house-ada-2 is in the file twice",
        ),
        (with("request = { model = 'x' }"), "line 5: request cannot set model"),
        (with("concurrency = -1"), "line 5: concurrency must be a whole number from 1"),
        (with(&BOT.replace("'ada'", "'House-ADA'")), "line 6: House-ADA is in the file twice"),
        (BOT.replace("ada", crate::house::PERSONAS[0].name), "is a built-in bot"),
        (BOT.replace("ada", "a/b"), "line 2: a name is"),
        (BOT.replace("ada", &"a".repeat(19)), "line 2: a name is"),
        (BOT.replace("http://", ""), "line 3: base_url must be an http or https URL"),
        (BOT.replace("//", "//me:sk-secret@"), "line 3: base_url must hold no user"),
        (BOT.replace("v1", "v1/chat/completions"), "line 3: base_url must stop before"),
        (BOT.replace("m-1", " "), "line 4: model must be"),
        (with("[[bot]]\nname = 'bea'"), "line 5: missing field `base_url`"),
        (BOT.replace("[[bot]]", "[bot]"), "line 1: invalid type: table; write [[bot]]"),
        (format!("\u{feff}{}", with("\nwait = 1").replace('\n', "\r\n")), "line 6: unknown field"),
    ];
    for (contents, expected) in cases {
        let complaint = complaint(&contents).await;
        assert_has(&complaint, "house.toml, line ");
        assert_has(&complaint, expected);
        assert_lacks(&complaint, "\n");
        assert_lacks(&complaint, "sk-secret");
    }
}

#[tokio::test(start_paused = true)]
async fn a_file_saved_on_windows_is_no_mistake() {
    let second = BOT.replace("ada", "housecat").replace("m-1", "m-2");
    let contents = format!("\u{feff}{BOT}weight = 0.5\n\n{second}").replace('\n', "\r\n");
    let utf16 = contents.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [contents.into_bytes(), utf16] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let server = TestServer::start(&format!("--house {}", file.path().display())).await;
        assert_eq!(server.get("/api/bots/house-ada").await["model"], "m-1");
        assert_eq!(server.get("/api/bots/housecat").await["model"], "m-2");
    }
}
