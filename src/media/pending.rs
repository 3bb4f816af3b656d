//! Outputs that take their names only once they are whole.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use same_file::Handle;
use tempfile::TempPath;

use super::{MediaError, WriteOptions, input::Input};

/// The files that an output may not replace.
pub(super) struct Protected {
    overwrite: bool,
    /// A lone input, known by its identity so that hard links and redirections are seen through.
    file: Option<Handle>,
    /// PNG frames, which are too many to hold open.
    frames: HashSet<PathBuf>,
}

impl Protected {
    pub(super) fn of(options: &WriteOptions) -> Result<Self, MediaError> {
        let mut protected = Self { overwrite: options.overwrite, file: None, frames: HashSet::new() };
        if let Some(path) = &options.input {
            match Input::of(path)? {
                Input::Stdin => protected.file = Handle::stdin().ok(),
                Input::Png(files) => protected.frames = files.iter().flat_map(fs::canonicalize).collect(),
                Input::Y4m | Input::Ffmpeg => protected.file = identity(path),
            }
        }
        // A socket may well be both standard input and standard output.
        protected.file.take_if(|file| !file.as_file().metadata().is_ok_and(|file| file.is_file()));
        Ok(protected)
    }

    /// Refuses `path` if there is a file there that must be kept.
    pub(super) fn check(&self, path: &Path) -> Result<(), MediaError> {
        if path.is_dir() {
            return Err(MediaError::unusable(path.display(), "it is a folder"));
        }
        let is_frame: bool = path.canonicalize().is_ok_and(|path| self.frames.contains(&path));
        if is_frame || (self.file.is_some() && self.file == identity(path)) {
            return Err(MediaError::OutputIsInput(path.display().to_string()));
        }
        check_absent(path, self.overwrite)
    }

    pub(super) fn check_stdout(&self) -> Result<(), MediaError> {
        match self.file.is_some() && self.file == Handle::stdout().ok() {
            true => Err(MediaError::OutputIsInput("standard output".to_owned())),
            false => Ok(()),
        }
    }
}

fn check_absent(path: &Path, overwrite: bool) -> Result<(), MediaError> {
    if path.is_file() && !overwrite { Err(MediaError::Exists(path.to_owned())) } else { Ok(()) }
}

/// Only for plain files: opening a named pipe would block.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// The folder that holds `path`.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Names unfinished files and folders so that no pattern or `*.mp4` matches them.
pub(super) fn unfinished() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".afterimage-").suffix(".part");
    builder
}

/// A file that is written beside its destination, and removed if it is dropped uncommitted.
pub(super) struct PendingFile {
    /// What messages call it.
    pub(super) name: String,
    pub(super) file: File,
    destination: PathBuf,
    /// Pipes and devices have none: they hold nothing to lose, and must not be replaced.
    temporary: Option<TempPath>,
    overwrite: bool,
}

impl PendingFile {
    pub(super) fn create(path: &Path, protected: &Protected) -> Result<Self, MediaError> {
        protected.check(path)?;
        let name: String = path.display().to_string();
        let failed = |error| MediaError::write(path.display(), error);
        if path.exists() && !path.is_file() {
            let file = File::options().write(true).open(path).map_err(failed)?;
            return Ok(Self { destination: path.to_owned(), ..Self::direct(&name, file) });
        }
        // Write through a symbolic link, as a shell's `>` does.
        let destination: PathBuf = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder: &Path = folder_of(&destination);
        if !folder.is_dir() {
            return Err(MediaError::unusable(name, format!("there is no folder {}", folder.display())));
        }
        // `File::create_new` follows the umask, where a plain temporary file would be private.
        let (file, temporary) =
            unfinished().make_in(folder, |path| File::create_new(path)).map_err(failed)?.into_parts();
        Ok(Self { name, file, destination, temporary: Some(temporary), overwrite: protected.overwrite })
    }

    /// A stream that is already open.
    pub(super) fn direct(name: &str, file: File) -> Self {
        Self { name: name.to_owned(), file, destination: PathBuf::new(), temporary: None, overwrite: true }
    }

    /// Whether this is no pipe or device.
    pub(super) fn is_file(&self) -> bool {
        self.temporary.is_some()
    }

    /// Where another program should write it.
    pub(super) fn path(&self) -> &Path {
        self.temporary.as_deref().unwrap_or(&self.destination)
    }

    pub(super) fn write(&self, bytes: &[u8]) -> Result<(), MediaError> {
        (&self.file).write_all(bytes).map_err(|error| MediaError::write(&self.name, error))
    }

    /// Gives the file its name, in one step.
    pub(super) fn commit(self) -> Result<(), MediaError> {
        let Some(temporary) = self.temporary else { return Ok(()) };
        // Something else may have taken the name during a long run.
        check_absent(&self.destination, self.overwrite)?;
        if let Ok(old) = self.destination.metadata() {
            // Some file systems have no permissions to keep.
            let _ = self.file.set_permissions(old.permissions());
        }
        drop(self.file);
        temporary.persist(&self.destination).map_err(|failure| MediaError::write(&self.name, failure.error))
    }
}
