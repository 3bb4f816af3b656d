//! Resources that are no longer wanted, but that the GPU may still be using.

/// Keeps replaced resources alive. The library never waits, so it hands them to the host instead.
///
/// Keep one for each frame in flight, and [`clear`](Self::clear) it once that frame has finished.
#[derive(Default)]
pub struct Retired(Vec<Box<dyn Send>>);

impl Retired {
    /// Takes over `resource`.
    pub fn keep(&mut self, resource: impl Send + 'static) {
        self.0.push(Box::new(resource));
    }

    /// Frees everything.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether there is nothing to free.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
