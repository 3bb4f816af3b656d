//! The display pass by itself, on the kinds of frame and of target that no test's window has.

use afterimage::{
    Access, Alpha, FrameDesc, FrameFormat, Result, Ring, Transfer, View,
    gpu::{attachment, render},
    host::{Frames, Gpu, GpuOptions, Readback, Staging},
    media::{Colour, Pack, Pixels, Video},
    present::Display,
};
use ash::vk;

use crate::{gpu::validated, screenshot::Screenshot};

const SCREEN: vk::Extent2D = vk::Extent2D { width: 16, height: 4 };

/// Shows a frame of one `colour` on a target that is `_SRGB` or `_UNORM`.
fn shown(gpu: &Gpu, desc: FrameDesc, colour: [f32; 4], srgb: bool) -> Result<Screenshot> {
    let (context, vk::Extent2D { width, height }) = (gpu.context(), SCREEN);
    let mut ring = Ring::new(context, "frame", desc, 1)?;
    let mut screen = Ring::new(context, "screen", FrameDesc::new(SCREEN, FrameFormat::Bgra8), 1)?;
    let mut display = Display::new(if srgb { vk::Format::B8G8R8A8_SRGB } else { vk::Format::B8G8R8A8_UNORM });
    let (pixels, rate) = (Pixels::Rgb { bits: 8, alpha: false }, afterimage::effects::Rate::SIXTY);
    let video = Video {
        width,
        height,
        pixels,
        rate,
        pixel_aspect: (1, 1),
        colour: Colour::untagged(1, 1),
        frames: None,
    };
    let (pack, mut bytes) =
        (Pack::new(context, screen.desc(), &video)?, Staging::new(gpu, "bytes", video.frame_bytes())?);
    // SAFETY: the frames are dropped first, and the views are drawn to in the layouts that their rings set.
    unsafe {
        let mut frames = Frames::new(gpu, gpu.queue(), 1)?;
        Readback::new(gpu)?.submit(&mut frames, &mut bytes, |recorder, _, bytes| {
            let clear = vk::ClearValue { color: vk::ClearColorValue { float32: colour } };
            let target = |view: View<'_>| {
                [attachment(view, Access::COLOR_ATTACHMENT, vk::AttachmentLoadOp::CLEAR).clear_value(clear)]
            };
            ring.write(recorder, Access::COLOR_ATTACHMENT, |recorder, slot| {
                render(recorder, desc.extent, &target(slot.stored), None, |_| ());
            });
            screen.write(recorder, Access::COLOR_ATTACHMENT, |recorder, slot| {
                let colors = target(if srgb { slot.attachment } else { slot.stored });
                render(recorder, SCREEN, &colors, None, |recorder| {
                    display.draw(recorder, &ring, 0, SCREEN.into())
                })
            })?;
            pack.record(recorder, &screen, bytes)
        })?;
    }
    Ok(Screenshot { width, height, pixels: bytes.bytes()?.as_chunks().0.to_vec() })
}

#[test]
fn every_kind_of_frame_looks_the_same_on_both_kinds_of_target_at_any_scale() {
    use {Alpha::*, FrameFormat::*, Transfer::*};
    let gray = |value: f32| [value, value, value, 1.0];
    // What the left and the right square of the checkerboard must show.
    let cases = [
        (Rgba8, Srgb, Opaque, [0.2, 0.4, 0.8, 0.0], [[51, 102, 204]; 2]),
        (Rgba16Float, Srgb, Opaque, gray(0.5), [[188; 3]; 2]),
        (Rgba8, Srgb, Straight, [1.0, 0.0, 0.0, 0.0], [[48; 3], [69; 3]]),
        (Rgba16, Srgb, Straight, [1.0, 1.0, 1.0, 0.5], [[190; 3], [192; 3]]),
        // 50 cd/m² is below the knee, at 50/203 of white. Paper white is 0.8, and 10,000 cd/m² is white.
        (Rgba16, Pq, Opaque, gray(0.4403), [[136; 3]; 2]),
        (Rgb10, Pq, Opaque, gray(0.5807), [[231; 3]; 2]),
        (Rgb10, Pq, Opaque, gray(1.0), [[255; 3]; 2]),
        (Rgb10, Hlg, Opaque, gray(0.75), [[231; 3]; 2]),
    ];
    validated(GpuOptions::default(), |gpu| {
        for (format, transfer, alpha, colour, [left, right]) in cases {
            for (extent, srgb) in [(SCREEN, true), (vk::Extent2D { width: 150, height: 3 }, false)] {
                let desc = FrameDesc { transfer, alpha, ..FrameDesc::new(extent, format) };
                let screen: Screenshot = shown(gpu, desc, colour, srgb).unwrap();
                let right_colours: bool =
                    screen.count(0..8, 0..4, left) == 32 && screen.count(8..16, 0..4, right) == 32;
                assert!(right_colours, "{desc:?}: {:?}", &screen.pixels[7..9]);
            }
        }
    });
}
