//! A log of what recorders and queues did, and the one way to weaken a barrier on purpose.

use std::sync::{Mutex, PoisonError};

use ash::vk;

use super::{Access, Handle};

/// Collects [`Event`]s from every recorder of a context. It allocates, so leave it out of production.
#[derive(Debug, Default)]
pub struct Trace {
    events: Mutex<Vec<Event>>,
    weakened: Option<Weakening>,
}

#[derive(Debug)]
struct Weakening {
    barrier: String,
    scope: Scope,
    /// The one resource on which the barrier is weakened, if not on all.
    resource: Option<String>,
}

/// One end of a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// What the barrier waits for.
    Source,
    /// What waits for the barrier.
    Destination,
}

/// One thing that happened, in recording order.
#[derive(Clone, Debug)]
pub enum Event {
    /// A barrier was recorded, as written, before any weakening.
    Barrier {
        /// The barrier's name.
        name: &'static str,
        /// Its reason.
        why: &'static str,
        /// The resource's name.
        resource: String,
        /// The resource.
        handle: Handle,
        /// The earlier use.
        from: Access,
        /// The later use.
        to: Access,
        /// The releasing and acquiring queue families, if ownership moves.
        families: Option<[u32; 2]>,
    },
    /// A pass began.
    Pass {
        /// The pass's name.
        name: &'static str,
    },
    /// A resource was bound to the shaders of the pass that began last.
    Bind {
        /// The resource's name.
        resource: String,
        /// The resource.
        handle: Handle,
    },
    /// A command buffer was begun. Events up to the matching [`Submit`](Self::Submit) are in it.
    Begin {
        /// The queue's name.
        queue: &'static str,
    },
    /// The innermost command buffer was submitted.
    Submit {
        /// The queue's name.
        queue: &'static str,
        /// What it waits for.
        waits: Vec<SemaphoreUse>,
        /// What it signals.
        signals: Vec<SemaphoreUse>,
    },
    /// The CPU waited for a timeline semaphore.
    HostWait(SemaphoreUse),
    /// A swapchain image was acquired.
    Acquire {
        /// The image's index.
        image: u32,
    },
    /// A swapchain image was presented.
    Present {
        /// The image's index.
        image: u32,
    },
}

/// A wait on, or a signal of, a semaphore.
#[derive(Clone, Copy, Debug)]
pub struct SemaphoreUse {
    /// The semaphore's name.
    pub name: &'static str,
    /// The semaphore.
    pub semaphore: vk::Semaphore,
    /// The timeline value, or 0 for a binary semaphore.
    pub value: u64,
    /// The stages that wait, or that finish before the signal.
    pub stage: vk::PipelineStageFlags2,
}

impl Scope {
    /// Both ends.
    pub const BOTH: [Self; 2] = [Self::Source, Self::Destination];
}

impl std::fmt::Display for Scope {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Self::Source { "source" } else { "destination" })
    }
}

impl Trace {
    /// A trace that also empties one scope of the barrier called `name`, to show what validation
    /// then reports. The layout transition stays.
    ///
    /// # Safety
    /// This makes the GPU race on purpose. Nothing may rely on what the commands produce.
    pub unsafe fn weakening(name: &str, scope: Scope) -> Self {
        let weakened = Some(Weakening { barrier: name.to_owned(), scope, resource: None });
        Self { events: Mutex::default(), weakened }
    }

    /// Limits the weakening to the resources called `resource`.
    pub fn only_on(mut self, resource: &str) -> Self {
        if let Some(weakened) = &mut self.weakened {
            weakened.resource = Some(resource.to_owned());
        }
        self
    }

    /// Appends an event.
    pub fn log(&self, event: Event) {
        self.events.lock().unwrap_or_else(PoisonError::into_inner).push(event);
    }

    /// Removes and returns the events so far.
    pub fn take(&self) -> Vec<Event> {
        std::mem::take(&mut self.events.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn weakened_scope(&self, name: &str, on: &str) -> Option<Scope> {
        let Weakening { barrier, scope, resource } = self.weakened.as_ref()?;
        (barrier == name && resource.as_ref().is_none_or(|only| only == on)).then_some(*scope)
    }
}
