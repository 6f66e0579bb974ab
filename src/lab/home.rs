//! The environment of a bot that is given an empty home folder.

use std::env;
use std::ffi::OsString;
use std::path::Path;

/// Tools that look for what is installed under the home folder: the variable that says where else
/// to look, and the usual place.
const INSTALLED: [(&str, &str); 9] = [
    ("PYTHONUSERBASE", ".local"),
    ("PYENV_ROOT", ".pyenv"),
    ("UV_CACHE_DIR", ".cache/uv"),
    ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python"),
    ("HF_HOME", ".cache/huggingface"),
    ("RUSTUP_HOME", ".rustup"),
    ("CARGO_HOME", ".cargo"),
    ("GOPATH", "go"),
    ("ASDF_DATA_DIR", ".asdf"),
];

/// The variables that make `home` a bot's home folder, and keep the user's tools working there.
/// One that the user has set is inherited as it is.
pub fn variables(home: &Path) -> Vec<(&'static str, OsString)> {
    let unset = INSTALLED.into_iter().filter(|(name, _)| env::var_os(name).is_none());
    let places = unset.filter_map(|(name, place)| Some((name, env::home_dir()?.join(place))));
    let tools =
        places.filter(|(_, place)| place.is_dir()).map(|(name, place)| (name, place.into()));
    tools.chain(["HOME", "USERPROFILE"].map(|name| (name, home.into()))).collect()
}
