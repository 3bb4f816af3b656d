//! Bytes up to the GPU and back, with and without copies on a queue of their own.

use std::sync::Arc;

use afterimage::{
    Result, Ring,
    effects::Rate,
    host::{Frames, Gpu, GpuOptions, Readback, Staging, Upload},
    media::{Colour, Pack, Pixels, Unpack, Video},
    sync::{Event, Trace},
};

use crate::{announce, gpu::validated};

const IN_FLIGHT: usize = 3;

/// Sends frames through a ring and back, unchanged.
pub struct RoundTrip {
    /// First, so that they finish before the rest is dropped.
    frames: Frames,
    upload: Upload,
    readback: Readback,
    unpack: Unpack,
    pack: Pack,
    ring: Ring,
}

pub fn video(width: u32, height: u32) -> Video {
    let (pixels, colour) = (Pixels::Rgb { bits: 8, alpha: false }, Colour::untagged(width, height));
    Video { width, height, pixels, rate: Rate::SIXTY, pixel_aspect: (1, 1), colour, frames: None }
}

/// The input's and the output's bytes, for each of `count` frames in flight.
pub fn stagings(gpu: &Gpu, video: &Video, count: usize) -> Result<Vec<[Staging; 2]>> {
    let staging = |name: &str| Staging::new(gpu, name, video.frame_bytes());
    (0..count).map(|_| Ok([staging("input bytes")?, staging("output bytes")?])).collect()
}

impl RoundTrip {
    pub fn new(gpu: &Gpu, video: &Video, in_flight: usize) -> Result<Self> {
        let (context, desc) = (gpu.context(), video.frame_desc());
        Ok(Self {
            // SAFETY: all that is recorded with is a later field, or a `Staging`, which waits when dropped.
            frames: unsafe { Frames::new(gpu, gpu.queue(), in_flight)? },
            upload: Upload::new(gpu)?,
            readback: Readback::new(gpu)?,
            unpack: Unpack::new(context, video, false)?,
            pack: Pack::new(context, desc, video)?,
            ring: Ring::new(context, "ring", desc, 2)?,
        })
    }

    pub fn submit(&mut self, [input, output]: &mut [Staging; 2]) -> Result<()> {
        self.readback.submit(&mut self.frames, output, |recorder, submission, packed| {
            let bytes = self.upload.record(recorder, submission, input)?;
            self.unpack.record(recorder, bytes, &mut self.ring)?;
            self.pack.record(recorder, &self.ring, packed)
        })
    }
}

/// Noise that differs from frame to frame.
fn picture(video: &Video, frame: usize) -> Vec<u8> {
    let mixed = |index: u64| (index + ((frame as u64) << 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56;
    (0..video.frame_bytes()).map(|index| mixed(index) as u8).collect()
}

/// Runs enough frames to reuse every buffer and command buffer, and returns the passes, barriers and waits.
fn check_round_trips(gpu: &Gpu) -> Result<Vec<&'static str>> {
    const FRAMES: usize = 24;
    for video in [video(1, 1), video(131, 67)] {
        let (mut trip, mut stagings) =
            (RoundTrip::new(gpu, &video, IN_FLIGHT)?, stagings(gpu, &video, IN_FLIGHT)?);
        for frame in 0..FRAMES + IN_FLIGHT {
            let pair: &mut [Staging; 2] = &mut stagings[frame % IN_FLIGHT];
            if let Some(earlier) = frame.checked_sub(IN_FLIGHT) {
                assert!(pair[1].bytes()? == picture(&video, earlier), "frame {earlier} came back changed");
            }
            if frame < FRAMES {
                pair[0].bytes()?.copy_from_slice(&picture(&video, frame));
                trip.submit(pair)?;
            }
        }
    }
    let name = |event: Event| match event {
        Event::Pass { name } | Event::Barrier { name, .. } => Some(name),
        Event::HostWait(wait) if wait.name == "upload" => Some("wait for an upload"),
        _ => None,
    };
    Ok(gpu.context().trace().unwrap().take().into_iter().filter_map(name).collect())
}

#[test]
fn bytes_come_back_unchanged_in_each_arrangement() {
    for always_copy in [false, true] {
        validated(
            GpuOptions { always_copy, trace: Some(Arc::<Trace>::default()), ..Default::default() },
            |gpu| {
                let recorded: Vec<&str> = check_round_trips(gpu).unwrap();
                let changes_owner: bool = has_transfer_family(gpu);
                for copy in ["upload", "readback"] {
                    assert_eq!(recorded.contains(&copy), always_copy || changes_owner, "{copy}");
                    for half in ["release", "acquire"] {
                        assert_eq!(
                            recorded.contains(&&*format!("{copy}.{half}")),
                            changes_owner,
                            "{copy}.{half}"
                        );
                    }
                }
                if always_copy {
                    let before_reuse = recorded.split(|&name| name == "upload").take(IN_FLIGHT + 1);
                    assert!(before_reuse.flatten().any(|&name| name == "wait for an upload"));
                    let how: &str = if changes_owner {
                        "a transfer queue, with ownership transfers"
                    } else {
                        "the main queue alone, because there is no transfer queue"
                    };
                    announce(&format!("upload and readback on {} used {how}", gpu.adapter().name));
                }
            },
        );
    }
}

pub fn has_transfer_family(gpu: &Gpu) -> bool {
    gpu.transfer_queues().is_some_and(|[upload, _]| upload.family() != gpu.queue().family())
}
