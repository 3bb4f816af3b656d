//! Dynamic rendering over the whole of some attachments.

use ash::vk;

use super::View;
use crate::sync::{Access, Recorder};

/// `view` as an attachment in the layout of `access`: loaded with `load`, and stored.
pub fn attachment(
    view: View<'_>,
    access: Access,
    load: vk::AttachmentLoadOp,
) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default()
        .image_view(view.view)
        .image_layout(access.layout)
        .load_op(load)
        .store_op(vk::AttachmentStoreOp::STORE)
}

/// Runs `draw` inside a render pass instance, with the viewport and scissor set to `extent`.
///
/// # Safety
/// The attachments are valid, at least `extent` in size, and in the layouts that they name.
pub unsafe fn render<'r, T>(
    recorder: &mut Recorder<'r>,
    extent: vk::Extent2D,
    colors: &[vk::RenderingAttachmentInfo<'_>],
    depth: Option<&vk::RenderingAttachmentInfo<'_>>,
    draw: impl FnOnce(&mut Recorder<'r>) -> T,
) -> T {
    let (device, commands) = (recorder.device(), recorder.commands());
    let mut info =
        vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(colors);
    if let Some(depth) = depth {
        info = info.depth_attachment(depth);
    }
    let viewport =
        vk::Viewport::default().width(extent.width as f32).height(extent.height as f32).max_depth(1.0);
    // SAFETY: the caller vouches for the attachments.
    unsafe {
        device.cmd_begin_rendering(commands, &info);
        device.cmd_set_viewport(commands, 0, &[viewport]);
        device.cmd_set_scissor(commands, 0, &[extent.into()]);
    }
    let result: T = draw(recorder);
    // SAFETY: ends the rendering begun above.
    unsafe { device.cmd_end_rendering(commands) };
    result
}
