//! Shows that the barriers are sufficient and necessary, and that the trace and its page are true.
//!
//! The built test also runs by itself, from the root of the repository.

#[path = "../common/gpu.rs"]
mod gpu;
#[path = "../common/xvfb.rs"]
mod xvfb;

mod access;
mod command;
mod mutation;
mod page;
mod program;
mod source;
mod staging;

use std::sync::{Arc, LazyLock};

use afterimage::host::{Gpu, Instance};

/// Prints past the test harness, which would otherwise hide what a passing test says.
fn announce(text: &str) {
    use std::io::Write;
    std::io::stderr().write_all(format!("\n{text}\n").as_bytes()).unwrap();
}

/// Says that something cannot be tested here, which CI does not accept.
fn skip(what: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI must not skip {what}");
    announce(&format!("skipped {what}"));
}

/// One instance, which also keeps the layer and the driver loaded between the many short runs.
static INSTANCE: LazyLock<Arc<Instance>> =
    LazyLock::new(|| mutation::scenario::instance(&Default::default()));

fn layer_sees_hazards() -> bool {
    INSTANCE.sees_hazards()
}

fn has_transfer_queue() -> bool {
    staging::has_transfer_family(&Gpu::open(&INSTANCE, None, Default::default()).unwrap())
}
