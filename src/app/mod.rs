//! The programs: a source, a chain and a sink, joined by the command line.

mod cli;
mod describe;
mod device;
mod exit;
mod feed;
mod frame_loop;
mod input;
mod options;
mod pipeline;
mod play;
mod render;
mod sink;
mod stats;
mod trace;
mod workers;

pub use cli::main;
pub use play::demo;
