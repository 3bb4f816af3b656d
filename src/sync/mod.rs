//! Names for accesses, and the recorder that turns a pair of them into a barrier.
//!
//! Nothing here tracks state. A [`Barrier`] says at its call site how a resource was last used,
//! how it will be used next, and why that matters.

mod access;
mod barrier;
mod recorder;
mod retired;
mod trace;

pub use access::Access;
pub use barrier::{Barrier, Handle, Resource};
pub use recorder::{Recorder, Stopwatch};
pub use retired::Retired;
pub use trace::{Event, Scope, SemaphoreUse, Trace};
