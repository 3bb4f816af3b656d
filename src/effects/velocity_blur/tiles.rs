//! Finds, for each tile of the frame, the fastest surface that passes over it.

use ash::vk::{self, DescriptorType as Type};

use super::Params;
use crate::{
    Result,
    gpu::{Binding, Context, Image, ImageDesc, Pipeline, PipelineDesc, View, spirv},
    sync::{Access, Barrier, Recorder},
};

/// Tiles grow with the frame, so that the picture is the same at any size and the search stays cheap.
const MOST_TILES_A_SIDE: u32 = 128;
/// The side of the workgroup in `velocity_tiles.comp`.
const SMALLEST_TILE: u32 = 8;
/// How many tiles a surface may smear across, in each direction.
const REACH: u32 = 6;
/// The workgroup of `velocity_neighbours.comp`.
const NEIGHBOURS_WORKGROUP: [u32; 2] = [8, 4];

/// How a frame is cut into tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Grid {
    /// Pixels a side of one tile: a power of two.
    pub side: u32,
    count: vk::Extent2D,
}

impl Grid {
    pub(super) fn over(vk::Extent2D { width, height }: vk::Extent2D) -> Self {
        let side: u32 = width.max(height).div_ceil(MOST_TILES_A_SIDE).next_power_of_two().max(SMALLEST_TILE);
        Self { side, count: vk::Extent2D { width: width.div_ceil(side), height: height.div_ceil(side) } }
    }

    /// The most pixels that anything moves in half of the exposure.
    pub(super) fn longest_travel(self) -> u32 {
        REACH * self.side
    }
}

/// Two compute passes, whatever the effect's stage, and their results at one texel a tile.
pub(super) struct Tiles {
    grid: Grid,
    find_fastest: Pipeline,
    search_neighbours: Pipeline,
    fastest: Image,
    neighbourhoods: Image,
}

impl Tiles {
    pub(super) fn new(context: &Context, grid: Grid) -> Result<Self> {
        let usage = vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::SAMPLED;
        let image = ImageDesc::new(grid.count, vk::Format::R32G32B32A32_UINT, usage);
        let sampled = Type::SAMPLED_IMAGE;
        let pipeline = |name: &str, spirv: &[u8]| {
            let bindings = &[Type::STORAGE_IMAGE, sampled, sampled, sampled];
            // SAFETY: both shaders are ours, and use some of these bindings.
            unsafe {
                Pipeline::compute(
                    context,
                    PipelineDesc { name, bindings, constants: &[grid.side, REACH] },
                    spirv,
                )
            }
        };
        Ok(Self {
            grid,
            find_fastest: pipeline("velocity tiles", &spirv!("effects/velocity_tiles.comp"))?,
            search_neighbours: pipeline("velocity neighbours", &spirv!("effects/velocity_neighbours.comp"))?,
            fastest: Image::new(context, "tiles", image)?,
            neighbourhoods: Image::new(context, "neighbourhoods", image)?,
        })
    }

    pub(super) fn grid(&self) -> Grid {
        self.grid
    }

    /// Returns the neighbourhoods, ready to be sampled.
    pub(super) fn record(
        &self,
        recorder: &mut Recorder<'_>,
        params: &Params,
        [velocity, depth]: [Binding<'_>; 2],
    ) -> View<'_> {
        let (fastest, neighbourhoods) = (self.fastest.layer(0), self.neighbourhoods.layer(0));
        let vk::Extent2D { width, height } = self.grid.count;

        recorder.barrier(Barrier {
            name: "tiles.reuse",
            on: fastest.resource(),
            from: Access::SAMPLED.discarded(),
            to: Access::COMPUTE_WRITE,
            why: "the frame before, still in flight, may be searching the tiles that this one replaces",
        });
        // SAFETY: the bindings are those of the shader, in the layouts that they need.
        recorder.pass("velocity tiles", |recorder| unsafe {
            self.find_fastest
                .bind(recorder, [Binding::StorageImage(fastest), Binding::Unused, velocity, depth]);
            self.find_fastest.push::<0, _>(recorder, params);
            recorder.device().cmd_dispatch(recorder.commands(), width, height, 1);
        });
        recorder.barrier(Barrier {
            name: "tiles.written",
            on: fastest.resource(),
            from: Access::COMPUTE_WRITE,
            to: Access::SAMPLED,
            why: "the search reads tiles that other workgroups wrote",
        });

        recorder.barrier(Barrier {
            name: "neighbourhoods.reuse",
            on: neighbourhoods.resource(),
            from: Access::SAMPLED.discarded(),
            to: Access::COMPUTE_WRITE,
            why: "the frame before, still in flight, may be blurring along the velocities that this one replaces",
        });
        let [across, down] = NEIGHBOURS_WORKGROUP;
        // SAFETY: as above.
        recorder.pass("velocity neighbours", |recorder| unsafe {
            self.search_neighbours
                .bind(recorder, [Binding::StorageImage(neighbourhoods), Binding::Fetched(fastest)]);
            recorder.device().cmd_dispatch(
                recorder.commands(),
                width.div_ceil(across),
                height.div_ceil(down),
                1,
            );
        });
        recorder.barrier(Barrier {
            name: "neighbourhoods.written",
            on: neighbourhoods.resource(),
            from: Access::COMPUTE_WRITE,
            to: Access::SAMPLED,
            why: "the blur must see every tile's result, or it would copy tiles that move",
        });
        neighbourhoods
    }
}
