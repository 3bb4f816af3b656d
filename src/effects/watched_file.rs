//! A file that an effect reads, and reads again when it has been saved.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::{Error, Result};

/// It goes by name, so it also follows editors that save by renaming a new file over the old.
#[derive(Default)]
pub(super) struct WatchedFile {
    /// The file that was last read with success.
    loaded: Option<PathBuf>,
    /// The time and length of the version that was last tried, with success or not.
    tried: Option<(SystemTime, u64)>,
}

impl WatchedFile {
    /// Calls `read` if `path` is not the loaded file or, with `again`, if it has changed. A broken
    /// version of the loaded file is reported once.
    pub(super) fn load<T>(
        &mut self,
        path: &Path,
        again: bool,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let is_loaded: bool = self.loaded.as_deref() == Some(path);
        if is_loaded && !again {
            return Ok(None);
        }
        let version = fs::metadata(path).and_then(|metadata| Ok((metadata.modified()?, metadata.len())));
        let version = match version {
            Ok(version) if !is_loaded || self.tried != Some(version) => version,
            Err(error) if !is_loaded => return Err(unusable(path, error)),
            // Unchanged, or missing for the moment in the middle of a save.
            _ => return Ok(None),
        };
        self.tried = Some(version);
        let contents: T = read()?;
        self.loaded = Some(path.to_owned());
        Ok(Some(contents))
    }
}

pub(super) fn unusable(path: &Path, reason: impl ToString) -> Error {
    Error::File { path: path.to_owned(), reason: reason.to_string() }
}
