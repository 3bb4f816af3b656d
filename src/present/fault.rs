//! Results that a driver seldom gives, on demand, so that the code for them can be tested.

use ash::{prelude::VkResult, vk};

/// A swapchain call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// `vkAcquireNextImageKHR`.
    Acquire,
    /// `vkQueuePresentKHR`.
    Present,
}

/// Makes a call report `result`, with the side effects that the specification gives that result.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// Which call.
    pub call: Call,
    /// What it reports.
    pub result: vk::Result,
    /// It does so once in this many frames, counting those that are lost to it.
    pub period: u64,
}

impl Fault {
    /// Runs `real`, which returns whether the swapchain is suboptimal, unless a fault stands in for it.
    pub(super) fn around(
        faults: &[Self],
        call: Call,
        frame: u64,
        real: impl FnOnce() -> VkResult<bool>,
    ) -> VkResult<bool> {
        let due = faults.iter().find(|fault| fault.call == call && frame.is_multiple_of(fault.period));
        match (call, due.map(|fault| fault.result)) {
            (_, None) => real(),
            (_, Some(vk::Result::SUBOPTIMAL_KHR)) => real().map(|_| true),
            // A present that is out of date still waits on its semaphore and signals its fence.
            (Call::Present, Some(error @ vk::Result::ERROR_OUT_OF_DATE_KHR)) => real().and(Err(error)),
            (_, Some(error)) => Err(error),
        }
    }
}
