//! A barrier as it is written at its call site.

use ash::vk;

use super::Access;

/// Orders two uses of one resource.
#[derive(Clone, Copy, Debug)]
pub struct Barrier<'a> {
    /// Identifies the call site in traces, as `owner.purpose`.
    pub name: &'static str,
    /// The resource.
    pub on: Resource<'a>,
    /// How it was last used.
    pub from: Access,
    /// How it is used next.
    pub to: Access,
    /// What would go wrong without the barrier.
    pub why: &'static str,
}

/// Some layers of an image, or a buffer, with the name that traces show.
#[derive(Clone, Copy, Debug)]
pub struct Resource<'a> {
    name: &'a str,
    handle: Handle,
}

/// The Vulkan side of a [`Resource`].
#[derive(Clone, Copy, Debug)]
pub enum Handle {
    /// Part of an image.
    Image(vk::Image, vk::ImageSubresourceRange),
    /// A whole buffer.
    Buffer(vk::Buffer),
}

impl<'a> Resource<'a> {
    /// Names a resource of the caller's.
    ///
    /// # Safety
    /// The handle belongs to the recorder's device and is valid for as long as commands use it.
    pub unsafe fn from_raw(name: &'a str, handle: Handle) -> Self {
        Self { name, handle }
    }

    /// The name that traces show.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The Vulkan handle.
    pub fn handle(&self) -> Handle {
        self.handle
    }
}
