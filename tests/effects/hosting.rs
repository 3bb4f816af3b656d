//! Images that belong to the host: pushing them, drawing into them, and what is refused.

use afterimage::{
    Access, Alpha, Barrier, Chain, Error, Frame, FrameDesc, FrameFormat, PingPong, Recorder, Result, Ring,
    Stage,
    effects::{AnyEffect, ChannelDelay, Instance, Job, MotionBlur, Split},
    gpu::{Image, ImageDesc, attachment, render},
    host::{Frames, Gpu, GpuOptions},
    sync::Trace,
};
use ash::vk::{self, Format, ImageUsageFlags as Usage};

use crate::{
    channel_delay, motion_blur,
    picture::{Picture, desc},
    rig::{assert_close, destination, on_gpu, read_back, source, upload},
};

const ANY_USE: Usage = Usage::from_raw(
    Usage::SAMPLED.as_raw()
        | Usage::COLOR_ATTACHMENT.as_raw()
        | Usage::TRANSFER_SRC.as_raw()
        | Usage::TRANSFER_DST.as_raw(),
);

fn image(gpu: &Gpu, frames: FrameDesc, format: Format, usage: Usage) -> Image {
    Image::new(gpu.context(), "host image", ImageDesc::new(frames.extent, format, usage)).unwrap()
}

/// Records one command buffer, and waits for it.
fn once<T>(gpu: &Gpu, record: impl FnOnce(&mut Recorder<'_>) -> Result<T>) -> Result<T> {
    // SAFETY: it finishes before this returns.
    unsafe { Frames::new(gpu, gpu.queue(), 1) }?.submit(|recorder, _| record(recorder))
}

fn fill(recorder: &mut Recorder<'_>, ring: &mut Ring, gpu: &Gpu, picture: &Picture) {
    let bytes = source(gpu, ring.desc(), picture);
    ring.write(recorder, Access::COPY_WRITE, |recorder, slot| upload(recorder, &bytes, slot.stored));
    recorder.retired().keep(bytes);
}

#[test]
fn one_srgb_image_can_be_pushed_and_then_drawn_into_like_a_swapchains() {
    on_gpu(|gpu| {
        let frames = desc(33, 9, FrameFormat::Bgra8);
        let input = Picture::noise(frames, 9, 1);
        let screen = image(gpu, frames, Format::B8G8R8A8_SRGB, ANY_USE);
        let mut chain = Chain::new(gpu.context(), frames).unwrap();
        chain.add(MotionBlur { frames: 5, ..Default::default() }).unwrap();
        let buffers: Vec<_> =
            input.iter().map(|picture| (source(gpu, frames, picture), destination(gpu, frames))).collect();
        once(gpu, |recorder| {
            let view = screen.layer(0);
            buffers.iter().try_for_each(|(bytes, result)| {
                let (from, to) = (Access::SAMPLED.discarded(), Access::COPY_WRITE);
                recorder.barrier(Barrier {
                    name: "test",
                    on: view.resource(),
                    from,
                    to,
                    why: "the host draws",
                });
                upload(recorder, bytes, view);
                chain
                    .input(recorder)?
                    .push(recorder, view.between(Access::COPY_WRITE, Access::COLOR_ATTACHMENT))?;
                chain.record(
                    recorder,
                    &Frame::default(),
                    view.between(Access::COLOR_ATTACHMENT, Access::SAMPLED),
                )?;
                read_back(recorder, view, result);
                Ok(())
            })
        })
        .unwrap();
        let got: Vec<Picture> =
            buffers.iter().map(|(_, result)| Picture::from_bytes(frames, result.mapped())).collect();
        assert_close(
            frames,
            &got,
            &motion_blur::reference(frames, &input, &[1.0; 5]),
            "through the host's image",
        );
    });
}

#[test]
fn a_multisampled_image_is_resolved_into_any_slot() {
    on_gpu(|gpu| {
        let frames = desc(5, 3, FrameFormat::Rgba8);
        let plain = ImageDesc::new(frames.extent, Format::R8G8B8A8_SRGB, Usage::COLOR_ATTACHMENT);
        let drawn = Image::new(
            gpu.context(),
            "host image",
            ImageDesc { samples: vk::SampleCountFlags::TYPE_4, ..plain },
        )
        .unwrap();
        let (mut ring, result) =
            (Ring::new(gpu.context(), "ring", frames, 2).unwrap(), destination(gpu, frames));
        once(gpu, |recorder| {
            let (view, draw) = (drawn.layer(0), Access::COLOR_ATTACHMENT);
            recorder.barrier(Barrier {
                name: "test",
                on: view.resource(),
                from: Access::NONE,
                to: draw,
                why: "the host draws",
            });
            let clear = vk::ClearValue { color: vk::ClearColorValue { float32: [0.5, 0.5, 0.5, 1.0] } };
            // SAFETY: the attachment is in that layout.
            unsafe {
                render(
                    recorder,
                    frames.extent,
                    &[attachment(view, draw, vk::AttachmentLoadOp::CLEAR).clear_value(clear)],
                    None,
                    |_| (),
                )
            };
            fill(recorder, &mut ring, gpu, &Picture::flat(frames, 0.0));
            ring.push(recorder, view.between(draw, draw))?;
            ring.frame(0).map(|view| read_back(recorder, view, &result))
        })
        .unwrap();
        let half_light = Picture {
            width: 5,
            height: 3,
            pixels: vec![[187.5 / 255.0, 187.5 / 255.0, 187.5 / 255.0, 1.0]; 15],
        };
        assert_close(frames, &[Picture::from_bytes(frames, result.mapped())], &[half_light], "the resolve");
    });
}

#[test]
fn two_effects_share_a_ring_and_a_split_shows_both() {
    on_gpu(|gpu| {
        let frames = desc(12, 3, FrameFormat::Rgb10);
        let input = Picture::noise(frames, 11, 2);
        let [mut shared, mut left, mut right, mut screen] =
            [8, 1, 1, 1].map(|length| Ring::new(gpu.context(), "ring", frames, length).unwrap());
        let (mut blur, mut delay) = (
            Instance::new(MotionBlur { frames: 6, ..Default::default() }),
            Instance::new(ChannelDelay::default()),
        );
        let (mut split, result) = (Split::default(), destination(gpu, frames));
        once(gpu, |recorder| {
            let (frame, compute) = (&Frame::default(), &Frame { stage: Stage::Compute, ..Frame::default() });
            for picture in &input {
                fill(recorder, &mut shared, gpu, picture);
                blur.record(recorder, Job { input: &shared, output: (&mut left).into(), frame })?;
                delay
                    .record(recorder, Job { input: &shared, output: (&mut right).into(), frame: compute })?;
            }
            split.record(recorder, &left, Job { input: &right, output: (&mut screen).into(), frame })?;
            screen.frame(0).map(|view| read_back(recorder, view, &result))
        })
        .unwrap();
        let blurred = &motion_blur::reference(frames, &input, &[1.0; 6])[10];
        let delayed = &channel_delay::reference(frames, &input, &ChannelDelay::default())[10];
        let expected = blurred.map(|x, y| match x {
            ..5 => blurred.at(x, y),
            5 | 6 => [0.0, 0.0, 0.0, 1.0],
            _ => delayed.at(x, y),
        });
        assert_close(frames, &[Picture::from_bytes(frames, result.mapped())], &[expected], "the split");
    });
}

#[test]
fn misuse_is_a_typed_error_and_records_nothing() {
    let trace = std::sync::Arc::new(Trace::default());
    crate::gpu::validated(GpuOptions { trace: Some(trace.clone()), ..Default::default() }, |gpu| {
        let frames = desc(4, 4, FrameFormat::Rgba8);
        let [mut ring, empty] = [0; 2].map(|_| Ring::new(gpu.context(), "ring", frames, 6).unwrap());
        let good = image(gpu, frames, Format::R8G8B8A8_UNORM, ANY_USE);
        let small = image(gpu, desc(3, 4, FrameFormat::Rgba8), Format::R8G8B8A8_UNORM, ANY_USE);
        let red = image(gpu, frames, Format::R8_UNORM, ANY_USE);
        once(gpu, |recorder| {
            fill(recorder, &mut ring, gpu, &Picture::flat(frames, 0.0));
            trace.take();
            let mut refusal = |input: &Ring, target: &Image, stage: Stage, frames: u32| {
                let output = target.layer(0).between(Access::NONE, Access::SAMPLED).into();
                let job = Job { input, output, frame: &Frame { stage, ..Frame::default() } };
                Instance::new(MotionBlur { frames, ..Default::default() }).record(recorder, job).unwrap_err()
            };
            assert!(matches!(refusal(&ring, &small, Stage::Fragment, 6), Error::WrongSize { .. }));
            assert!(matches!(refusal(&ring, &red, Stage::Fragment, 6), Error::WrongFormat { .. }));
            assert!(matches!(
                refusal(&ring, &good, Stage::Compute, 6),
                Error::MissingUsage { needed: Usage::STORAGE, .. }
            ));
            assert!(matches!(
                refusal(&ring, &good, Stage::Auto, 7),
                Error::AgeBeyondRing { age: 6, length: 6 }
            ));
            assert!(matches!(refusal(&ring, &good, Stage::Auto, 0), Error::Parameter(_)));
            assert!(matches!(refusal(&ring, ring.image(), Stage::Auto, 6), Error::OutputIsInput(_)));
            assert!(matches!(refusal(&empty, &good, Stage::Auto, 6), Error::EmptyRing));
            let mut push =
                |image: &Image| ring.push(recorder, image.layer(0).between(Access::NONE, Access::SAMPLED));
            assert!(matches!(push(&small), Err(Error::WrongSize { .. })));
            assert!(matches!(push(&red), Err(Error::WrongFormat { .. })));
            assert_eq!(trace.take().len(), 0);
            Ok(())
        })
        .unwrap();
    });
}

#[test]
fn limits_are_refused_before_anything_large_is_allocated() {
    on_gpu(|gpu| {
        let context = gpu.context();
        let ring = |frames: FrameDesc, length: u32| Ring::new(context, "ring", frames, length).err().unwrap();
        let (small, huge) = (desc(4, 4, FrameFormat::Rgba8), desc(16_384, 16_384, FrameFormat::Rgba16));
        assert!(matches!(
            ring(desc(16_385, 1, FrameFormat::Rgba8), 1),
            Error::Limit { needed: 16_385, limit: 16_384, .. }
        ));
        assert!(matches!(ring(small, 1025), Error::Limit { needed: 1025, limit: 1024, .. }));
        assert!(matches!(ring(huge, 1024), Error::Limit { needed: 1024, .. }));
        assert!(matches!(ring(small, 0), Error::Zero(_)));
        assert!(matches!(
            ring(FrameDesc { alpha: Alpha::Straight, ..desc(4, 4, FrameFormat::Rgb10) }, 1),
            Error::WrongFormat { .. }
        ));

        // Each ring is within the limits, but only the largest GPUs hold them all.
        let frames = desc(2048, 1024, FrameFormat::Rgba8);
        let mut chain = Chain::new(context, frames).unwrap();
        let blur = MotionBlur { frames: Ring::longest(context, frames), ..Default::default() };
        (0..16).for_each(|_| chain.add(blur.clone()).unwrap());
        assert!(matches!(chain.add(blur), Err(Error::Limit { needed: 17, limit: 16, .. })));
        let too_much =
            16 * u64::from(Ring::longest(context, frames)) * frames.bytes() > context.memory_size();
        assert_eq!(matches!(chain.check(false), Err(Error::Limit { .. })), too_much);
        assert!(context.memory_peak() < 2 * frames.bytes());
    });
}

#[test]
fn a_ping_pong_pair_takes_turns_and_can_be_resized() {
    on_gpu(|gpu| {
        let frames = desc(3, 2, FrameFormat::Rgba8);
        let mut pair = PingPong::new(
            gpu.context(),
            "pair",
            ImageDesc::new(desc(1, 1, frames.format).extent, frames.format.stored(), ANY_USE),
        )
        .unwrap();
        let input = Picture::noise(frames, 4, 3);
        let buffers: Vec<_> =
            input.iter().map(|picture| (source(gpu, frames, picture), destination(gpu, frames))).collect();
        once(gpu, |recorder| {
            pair.resize(frames.extent, recorder.retired())?;
            for (bytes, result) in &buffers {
                let first = pair.is_empty();
                pair.write(recorder, Access::COPY_WRITE, |recorder, previous, next| {
                    upload(recorder, bytes, next);
                    (!first).then(|| read_back(recorder, previous, result))
                });
            }
            Ok(())
        })
        .unwrap();
        let previous: Vec<Picture> =
            buffers[1..].iter().map(|(_, result)| Picture::from_bytes(frames, result.mapped())).collect();
        assert_eq!(previous, input[..3]);
    });
}

#[test]
fn instances_come_and_go_on_many_threads() {
    let come_and_go = || (0..10).for_each(|_| on_gpu(|_| ()));
    std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(come_and_go))));
}
