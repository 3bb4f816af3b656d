//! The programs: a source, a chain and a sink, joined by the command line.

mod cli;
mod describe;
mod device;
mod exit;
mod feed;
mod input;
mod options;
mod pipeline;
mod play;
mod render;
mod sink;
mod stats;
mod workers;

pub use cli::main;
pub use play::demo;
