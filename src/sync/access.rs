//! The ways in which a resource is used.

use ash::vk::{AccessFlags2 as Mask, ImageLayout as Layout, PipelineStageFlags2 as Stage};

/// One use of a resource: the stage that touches it, how, and the layout that an image needs for it.
/// Buffers ignore the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The pipeline stages that touch the resource.
    pub stage: Stage,
    /// What they do to it.
    pub mask: Mask,
    /// The layout of an image meanwhile.
    pub layout: Layout,
}

/// An effect runs in either stage, and effects that share an image need not agree.
const EFFECT_STAGES: Stage =
    Stage::from_raw(Stage::FRAGMENT_SHADER.as_raw() | Stage::COMPUTE_SHADER.as_raw());

const fn both(first: Mask, second: Mask) -> Mask {
    Mask::from_raw(first.as_raw() | second.as_raw())
}

impl Access {
    /// Never used, or ordered by something else, such as a semaphore. The contents are undefined.
    pub const NONE: Self = Self::new(Stage::NONE, Mask::NONE, Layout::UNDEFINED);

    /// Drawn into, with or without blending, or resolved into.
    pub const COLOR_ATTACHMENT: Self = Self::new(
        Stage::COLOR_ATTACHMENT_OUTPUT,
        both(Mask::COLOR_ATTACHMENT_READ, Mask::COLOR_ATTACHMENT_WRITE),
        Layout::COLOR_ATTACHMENT_OPTIMAL,
    );

    /// Depth-tested and written. The clear happens in the early tests and the store in the late ones.
    pub const DEPTH_ATTACHMENT: Self = Self::new(
        Stage::from_raw(Stage::EARLY_FRAGMENT_TESTS.as_raw() | Stage::LATE_FRAGMENT_TESTS.as_raw()),
        both(Mask::DEPTH_STENCIL_ATTACHMENT_READ, Mask::DEPTH_STENCIL_ATTACHMENT_WRITE),
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    );

    /// Sampled or fetched by a fragment or compute shader.
    pub const SAMPLED: Self =
        Self::new(EFFECT_STAGES, Mask::SHADER_SAMPLED_READ, Layout::SHADER_READ_ONLY_OPTIMAL);

    /// Read as a uniform buffer by a fragment or compute shader.
    pub const UNIFORM_READ: Self = Self::new(EFFECT_STAGES, Mask::UNIFORM_READ, Layout::UNDEFINED);

    /// Written as storage by a fragment or compute shader.
    pub const STORAGE_WRITE: Self = Self::new(EFFECT_STAGES, Mask::SHADER_STORAGE_WRITE, Layout::GENERAL);

    /// Read and then written as storage by a fragment or compute shader.
    pub const STORAGE_UPDATE: Self = Self::new(
        EFFECT_STAGES,
        both(Mask::SHADER_STORAGE_READ, Mask::SHADER_STORAGE_WRITE),
        Layout::GENERAL,
    );

    /// Read as storage by a compute shader.
    pub const COMPUTE_READ: Self =
        Self::new(Stage::COMPUTE_SHADER, Mask::SHADER_STORAGE_READ, Layout::GENERAL);

    /// Written as storage by a compute shader.
    pub const COMPUTE_WRITE: Self =
        Self::new(Stage::COMPUTE_SHADER, Mask::SHADER_STORAGE_WRITE, Layout::GENERAL);

    /// The source of a copy.
    pub const COPY_READ: Self = Self::new(Stage::COPY, Mask::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);

    /// The destination of a copy.
    pub const COPY_WRITE: Self = Self::new(Stage::COPY, Mask::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);

    /// The destination of any transfer command: a clear, a blit or `vkCmdUpdateBuffer`.
    pub const TRANSFER_WRITE: Self =
        Self::new(Stage::ALL_TRANSFER, Mask::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);

    /// Read by the CPU, once it has waited for the submission.
    pub const HOST_READ: Self = Self::new(Stage::HOST, Mask::HOST_READ, Layout::GENERAL);

    /// A swapchain image whose acquire semaphore is waited on at colour output. A barrier must start
    /// at that stage, or its layout transition could run while the image is still on screen.
    pub const ACQUIRED: Self = Self::new(Stage::COLOR_ATTACHMENT_OUTPUT, Mask::NONE, Layout::UNDEFINED);

    /// Handed to the presentation engine, through a semaphore that is signalled after all commands.
    pub const PRESENT: Self = Self::new(Stage::NONE, Mask::NONE, Layout::PRESENT_SRC_KHR);

    /// An access that the constants do not cover.
    pub const fn new(stage: Stage, mask: Mask, layout: Layout) -> Self {
        Self { stage, mask, layout }
    }

    /// The same use, as the start of a barrier that need not keep the image's contents.
    pub const fn discarded(self) -> Self {
        Self { layout: Layout::UNDEFINED, ..self }
    }

    /// The part of the mask that belongs in a barrier's source. Only writes have anything to make
    /// available; for reads, waiting on the stage is enough.
    pub fn writes(self) -> Mask {
        let reads: Mask = Mask::COLOR_ATTACHMENT_READ
            | Mask::DEPTH_STENCIL_ATTACHMENT_READ
            | Mask::SHADER_READ
            | Mask::SHADER_SAMPLED_READ
            | Mask::SHADER_STORAGE_READ
            | Mask::UNIFORM_READ
            | Mask::TRANSFER_READ
            | Mask::HOST_READ
            | Mask::MEMORY_READ;
        self.mask & !reads
    }
}
