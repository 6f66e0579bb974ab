//! A secret key on disk, and beside it the host's game and its house players' keys. Only their
//! owner can read them, and only one process at a time can use them.

use crate::game::MAX_SEATS;
use nostr_sdk::Keys;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const MAX_KEY_FILE: u64 = 1024;
/// The longest game, with every event at its largest, is under 10 MiB.
const MAX_GAME_FILE: u64 = 16 << 20;

pub struct KeyFile {
    pub keys: Keys,
    pub game_path: PathBuf,
    house_path: PathBuf,
    _lock: File,
}

impl KeyFile {
    /// Locks and reads the key file. It makes a new key if there is no such file.
    pub fn open(path: &Path) -> Result<Self, String> {
        let (file, mut keys) = open_keys(path, 1)?;
        let [game_path, house_path] = ["game", "house"].map(|it| path.with_added_extension(it));
        Ok(Self { keys: keys.swap_remove(0), game_path, house_path, _lock: file })
    }

    /// The keys of the house players. They are the same in every game, so that a house player's
    /// points add up.
    pub fn house_keys(&self, count: usize) -> Result<Vec<Keys>, String> {
        let mut keys = if count > 0 { open_keys(&self.house_path, MAX_SEATS)?.1 } else { vec![] };
        keys.truncate(count);
        Ok(keys)
    }

    pub fn load_game<T: DeserializeOwned>(&self) -> Result<Option<T>, String> {
        match read_private(&self.game_path, MAX_GAME_FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.unusable_game(error)),
            // The parser's own message could quote a secret.
            Ok((_, bytes)) => {
                serde_json::from_slice(&bytes).map_err(|_| self.unusable_game("it is damaged"))
            }
        }
    }

    /// Saves the game, and returns once it is on disk. A crash leaves the old file or the new,
    /// never a mix.
    pub fn save_game(&self, game: &impl Serialize) -> Result<(), String> {
        let bytes = serde_json::to_vec(game).map_err(io::Error::from);
        let saved = bytes.and_then(|bytes| write_private(&self.game_path, &bytes, true));
        saved.map_err(|error| self.unusable_game(error))
    }

    pub fn remove_game(&self) -> Result<(), String> {
        std::fs::remove_file(&self.game_path).map_err(|it| self.unusable_game(it))
    }

    pub fn unusable_game(&self, why: impl Display) -> String {
        format!("cannot use the game file {}: {why}", self.game_path.display())
    }
}

/// Locks and reads a file of `count` secret keys, one a line, which is made if it is missing.
fn open_keys(path: &Path, count: usize) -> Result<(File, Vec<Keys>), String> {
    let unusable = |why: &dyn Display| format!("cannot use the key file {}: {why}", path.display());
    if !path.exists() {
        let secrets = (0..count).map(|_| Keys::generate().secret_key().to_secret_hex() + "\n");
        write_private(path, String::from_iter(secrets).as_bytes(), false)
            .map_err(|error| unusable(&error))?;
    }
    let (file, bytes) = read_private(path, MAX_KEY_FILE).map_err(|error| unusable(&error))?;
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => unusable(&"another wolfmoot is using it"),
        TryLockError::Error(error) => unusable(&error),
    })?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    match text.split_whitespace().map(Keys::parse).collect::<Result<Vec<_>, _>>() {
        Ok(keys) if keys.len() == count => Ok((file, keys)),
        _ if count == 1 => Err(unusable(&"it must hold a secret key, in hex or as nsec")),
        _ => Err(unusable(&format!("it must hold {count} secret keys, one a line"))),
    }
}

fn read_private(path: &Path, limit: u64) -> io::Result<(File, Vec<u8>)> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    (&file).take(limit).read_to_end(&mut bytes)?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o077 != 0 {
        return Err(io::Error::other("other users have access to it; run chmod 600 on it"));
    }
    Ok((file, bytes))
}

/// Writes a file that only its owner can read. A temporary file is made with that mode, and keeps
/// it when it is renamed.
fn write_private(path: &Path, bytes: &[u8], replaces: bool) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    if replaces { file.persist(&path) } else { file.persist_noclobber(&path) }?;
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
