//! Files in and out of `afterimage render`, judged by `ffprobe` and by decoded pixels.
//! The tests use whichever FFmpeg is on `PATH`, 5.1 or later.

mod colour;
mod command_line;
mod damage;
mod formats;
mod names;
mod png;
#[cfg(unix)]
mod processes;
mod ranges;
mod sound;
mod support;
mod timing;
mod y4m;
