//! Once its pipelines and images exist, a frame allocates nothing on the heap or on the device.

#[path = "common/gpu.rs"]
mod gpu;

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use afterimage::{
    Chain, Frame, FrameDesc, FrameFormat, Ring, Stage,
    effects::{self, params::Kind},
    host::{Frames, GpuOptions},
    scene::{Moment, Scene, SceneKind},
};

struct Counting;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn no_effect_allocates_in_the_steady_loop() {
    gpu::validated(GpuOptions::default(), |gpu| {
        let context = gpu.context();
        let frames = FrameDesc::new(ash::vk::Extent2D { width: 16, height: 9 }, FrameFormat::Rgba8);
        let mut chain = Chain::new(context, frames).unwrap();
        let others = [
            "motion-blur:frames=9",
            "motion-blur:frames=9,weights=pyramid",
            "echo:tint=ff0000/00ff00,twist=3",
        ];
        for mut effect in effects::all().into_iter().chain(others.map(|spec| effects::parse(spec).unwrap())) {
            for file in effect.params().iter().filter(|param| param.kind == Kind::File) {
                effect
                    .set(&[(
                        &file.key,
                        concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders/light_trails.glsl"),
                    )])
                    .unwrap();
            }
            chain.add(effect).unwrap();
        }
        let mut scene = Scene::new(context, SceneKind::Arena, 1).unwrap();
        let mut result = Ring::new(context, "result", frames, 1).unwrap();
        // SAFETY: it is dropped first.
        let mut queue = unsafe { Frames::new(gpu, gpu.queue(), 2) }.unwrap();

        let mut after_warm_up = None;
        for index in 0..50 {
            let moment = Moment { time: f64::from(index) / 60.0, interval: 1.0 / 60.0, cut: false };
            let stage = [Stage::Fragment, Stage::Compute][index as usize % 2];
            let record = |recorder: &mut afterimage::Recorder<'_>, _: &mut _| {
                let input = chain.input(recorder)?;
                let motion = scene.record(recorder, input, moment, true)?;
                chain.record(recorder, &Frame { stage, motion, ..Frame::default() }, &mut result)
            };
            queue.submit(record).unwrap();
            if index >= 4 {
                let now = (ALLOCATIONS.get(), context.memory_used());
                assert_eq!(now, *after_warm_up.get_or_insert(now), "in frame {index}");
            }
        }
        assert!(ALLOCATIONS.get() > 0, "the counter is not counting");
    });
}
