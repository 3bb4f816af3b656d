//! The scopes that can be emptied without a report, and why each stays.

use afterimage::sync::Scope;

pub struct Survivor {
    pub barriers: &'static [&'static str],
    pub scopes: &'static [Scope],
    /// If it survives only in some runs: those in words, and what their descriptions contain.
    pub only: Option<(&'static str, &'static [&'static str])>,
    pub reason: &'static str,
}

pub const SURVIVORS: &[Survivor] = &[
    Survivor {
        barriers: &["readback.host"],
        scopes: &Scope::BOTH,
        only: None,
        reason: "The layer cannot see the CPU read mapped memory. A semaphore's signal covers only accesses \
                 on the device, so the specification requires this barrier.",
    },
    Survivor {
        barriers: &["upload.release", "readback.release"],
        scopes: &[Scope::Source],
        only: None,
        reason: OWNERSHIP,
    },
    Survivor {
        barriers: &["upload.acquire", "readback.acquire"],
        scopes: &[Scope::Destination],
        only: None,
        reason: OWNERSHIP,
    },
    Survivor {
        barriers: &["push.borrow", "push.return"],
        scopes: &Scope::BOTH,
        only: Some(("for a multisampled image that stays an attachment", &["Pushed(4)"])),
        reason: "The layer does not report two render passes that use an attachment in one layout. \
                 Rasterization order holds only within a render pass, so the resolve needs them.",
    },
    Survivor {
        barriers: &["ping-pong.restart"],
        scopes: &[Scope::Source],
        only: Some(("in the effects", &["on feedback"])),
        reason: "No effect reads its newest result before the next frame, so at a reset there is no read \
                 to wait for. A host that shows `PingPong::newest` has one.",
    },
    Survivor {
        barriers: &["motion.borrow"],
        scopes: &[Scope::Destination],
        only: Some(SIMPLE_BLUR),
        reason: UNREAD_DEPTH,
    },
    Survivor {
        barriers: &["motion.return"],
        scopes: &[Scope::Source],
        only: Some(SIMPLE_BLUR),
        reason: UNREAD_DEPTH,
    },
];

const OWNERSHIP: &str = "Masked: the layer takes the semaphore between the queues as enough. The \
                         specification requires the scope, to order the transfer itself against the access.";
const SIMPLE_BLUR: (&str, &[&str]) =
    ("on depth, with `method=simple`", &["method=simple", "on host's depth"]);
const UNREAD_DEPTH: &str =
    "That method does not read depth. A chain borrows it once, for all of its effects.";

impl Survivor {
    pub fn covers(&self, barrier: &str, scope: Scope, run: &str) -> bool {
        let in_run: bool = self.only.is_none_or(|(_, parts)| parts.iter().all(|part| run.contains(part)));
        self.barriers.contains(&barrier) && self.scopes.contains(&scope) && in_run
    }
}
