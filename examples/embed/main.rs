//! A plain ash program that adds motion blur to its frames. `renderer.rs` is the program as it was,
//! with its own instance, device, allocator and command buffers; this file is what afterimage adds.
//!
//! `cargo run --example embed --no-default-features`

mod renderer;

use afterimage::{
    Access, Chain, Context, ContextDesc, Frame, FrameDesc, FrameFormat, RawView, Retired, View,
    effects::MotionBlur,
};
use renderer::{EXTENT, FORMAT, FRAMES_IN_FLIGHT, Outcome, Renderer, USAGE};

fn main() -> Outcome<()> {
    let renderer = Renderer::new()?;

    // SAFETY: the device has afterimage's `Requirements`, and is dropped after everything below.
    let context = unsafe {
        Context::new(ContextDesc {
            instance: &renderer.instance,
            physical_device: renderer.physical_device,
            device: &renderer.device,
            allocator: renderer.allocator(),
            debug_utils: false,
            trace: None,
        })?
    };
    let mut chain = Chain::new(&context, FrameDesc::new(EXTENT, FrameFormat::Rgba8))?;
    chain.add(MotionBlur { frames: 8, ..Default::default() })?;
    let mut retired: [Retired; FRAMES_IN_FLIGHT] = Default::default();
    let raw = RawView::color(renderer.screen, renderer.screen_view, FORMAT, EXTENT, USAGE);
    // SAFETY: that is what the screen image is.
    let screen = unsafe { View::from_raw("screen", raw) };

    let pixels: Vec<u8> = renderer.run(20, |frame, commands| {
        // The renderer has waited for the frame that last used this index.
        let retired: &mut Retired = &mut retired[frame % FRAMES_IN_FLIGHT];
        retired.clear();
        // SAFETY: `commands` is recording and is submitted next, and `run` waits before it returns.
        let mut recorder = unsafe { context.recorder(commands, retired) };
        chain.input(&mut recorder)?.write(&mut recorder, Access::COLOR_ATTACHMENT, |_, slot| {
            renderer.draw(commands, frame, slot.attachment.view);
        });
        Ok(chain.record(
            &mut recorder,
            &Frame::default(),
            screen.between(Access::COPY_READ, Access::COPY_READ),
        )?)
    })?;

    // The renderer flickers between black and white, and half the light is code 187.5.
    if !pixels.chunks(4).all(|pixel| matches!(pixel, [187 | 188, 187 | 188, 187 | 188, 255])) {
        return Err(format!("the blur is wrong: the first pixel is {:?}", &pixels[..4]).into());
    }
    println!("eight frames of black and white flicker blurred to code {}", pixels[0]);
    Ok(())
}
