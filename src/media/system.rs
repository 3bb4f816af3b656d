//! The few file operations that differ between systems.

use std::{fs::File, io, num::NonZero, thread};

#[cfg(unix)]
pub(super) use std::os::fd::AsFd as AsHandle;
#[cfg(windows)]
pub(super) use std::os::windows::io::AsHandle;

/// A standard stream as a plain file. `Stdout` itself would search every frame for line ends.
pub(super) fn unbuffered(stream: impl AsHandle) -> io::Result<File> {
    #[cfg(unix)]
    let handle = stream.as_fd();
    #[cfg(windows)]
    let handle = stream.as_handle();
    Ok(handle.try_clone_to_owned()?.into())
}

/// Asks for a 1 MiB buffer, so that the two ends wake each other a few times a frame and not fifty.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(super) fn widen_pipe(pipe: &impl AsHandle) {
    // It fails if this is no pipe or the user's quota is spent, and neither matters.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Fills `bytes` from `offset`. Several threads may do so at once.
#[cfg(unix)]
pub(super) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// Fills `bytes` from `offset`. Several threads may do so at once.
#[cfg(windows)]
pub(super) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let mut done: usize = 0;
    while done < bytes.len() {
        match std::os::windows::fs::FileExt::seek_read(file, &mut bytes[done..], offset + done as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

/// One thread for each core, up to `most`.
pub(super) fn threads(most: usize) -> usize {
    thread::available_parallelism().map_or(1, NonZero::get).min(most)
}
