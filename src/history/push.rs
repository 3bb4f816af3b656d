//! Entering a frame that the host drew somewhere else.

use ash::vk;

use super::{FrameFormat, Ring, Slot};
use crate::{
    Error, Result,
    gpu::{HostImage, View, attachment, render},
    sync::{Access, Barrier, Recorder},
};

impl Ring {
    /// Copies `source` into the next slot, or resolves it if it is multisampled. This costs a pass
    /// over the frame, which [`write`](Self::write) does not.
    ///
    /// `source` has the ring's size and format, as `_UNORM` or `_SRGB`. It needs `TRANSFER_SRC`
    /// usage, or `COLOR_ATTACHMENT` if it is multisampled.
    pub fn push(&mut self, recorder: &mut Recorder<'_>, source: HostImage<'_>) -> Result<()> {
        let view: View<'_> = source.view;
        let multisampled: bool = view.samples != vk::SampleCountFlags::TYPE_1;
        let (usage, read) = if multisampled {
            (vk::ImageUsageFlags::COLOR_ATTACHMENT, Access::COLOR_ATTACHMENT)
        } else {
            (vk::ImageUsageFlags::TRANSFER_SRC, Access::COPY_READ)
        };
        view.check(self.desc().extent, usage, view.samples)?;
        if FrameFormat::of(view.format) != Some(self.desc().format) {
            return Err(view.wrong_format("it is pushed into a ring of another format"));
        }
        if view.image == self.image().array().image {
            return Err(Error::OutputIsInput(view.name().to_owned()));
        }

        recorder.barrier(Barrier {
            name: "push.borrow",
            on: view.resource(),
            from: source.last,
            to: read,
            why: "the host must have finished drawing the frame",
        });
        if multisampled {
            self.write_by_resolving(recorder, |recorder, slot| resolve(recorder, view, slot))?;
        } else {
            self.write(recorder, Access::COPY_WRITE, |recorder, slot| copy(recorder, view, slot));
        }
        recorder.barrier(Barrier {
            name: "push.return",
            on: view.resource(),
            from: read,
            to: source.next,
            why: "the host must not change the image while it is being read",
        });
        Ok(())
    }

    /// As [`write`](Self::write) with [`Access::COLOR_ATTACHMENT`], for a `draw` that makes the slot
    /// a resolve attachment.
    ///
    /// Lavapipe 22.3 resolves into layer 0 whichever layer is attached, so on software devices the
    /// frame goes through an image of its own.
    pub fn write_by_resolving<'r>(
        &mut self,
        recorder: &mut Recorder<'r>,
        draw: impl FnOnce(&mut Recorder<'r>, Slot<'_>),
    ) -> Result<()> {
        if !self.context().is_software() || self.length() == 1 {
            self.write(recorder, Access::COLOR_ATTACHMENT, draw);
            return Ok(());
        }
        let mut resolved: Box<Self> = match self.resolved.take() {
            Some(resolved) => resolved,
            None => Self::new(self.context(), "resolved frame", self.desc(), 1)?.into(),
        };
        resolved.write(recorder, Access::COLOR_ATTACHMENT, draw);
        let pushed = self.push(recorder, resolved.image().layer(0).between(Access::SAMPLED, Access::SAMPLED));
        self.resolved = Some(resolved);
        pushed
    }
}

fn copy(recorder: &mut Recorder<'_>, source: View<'_>, Slot { stored, .. }: Slot<'_>) {
    let region = vk::ImageCopy::default()
        .src_subresource(source.first_layer())
        .dst_subresource(stored.first_layer())
        .extent(source.extent.into());
    let (read, write) = (Access::COPY_READ.layout, Access::COPY_WRITE.layout);
    // SAFETY: `push` checked the size, format and usage, and set both layouts.
    recorder.pass("push", |recorder| unsafe {
        recorder.device().cmd_copy_image(
            recorder.commands(),
            source.image,
            read,
            stored.image,
            write,
            &[region],
        );
    });
}

/// An empty render pass resolves through views, so sRGB samples are averaged in linear light.
/// `vkCmdResolveImage` would need the two images to have the very same format.
fn resolve(recorder: &mut Recorder<'_>, source: View<'_>, slot: Slot<'_>) {
    let resolved: View<'_> = if source.format == slot.stored.format { slot.stored } else { slot.attachment };
    let color = attachment(source, Access::COLOR_ATTACHMENT, vk::AttachmentLoadOp::LOAD)
        .resolve_mode(vk::ResolveModeFlags::AVERAGE)
        .resolve_image_view(resolved.view)
        .resolve_image_layout(Access::COLOR_ATTACHMENT.layout);
    // SAFETY: `push` checked the size, format and usage, and set both layouts.
    recorder.pass("push", |recorder| unsafe { render(recorder, source.extent, &[color], None, |_| ()) });
}
