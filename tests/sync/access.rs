//! Each `Access`, against tables written from the specification.

use afterimage::Access;
use ash::vk::{AccessFlags2 as Mask, ImageLayout as Layout, PipelineStageFlags2 as Stage};

/// The constant, its stages, its reads, its writes and its layout.
fn table() -> Vec<(Access, Stage, Mask, Mask, Layout)> {
    let (effects, none) = (Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER, Mask::NONE);
    let (output, tests) =
        (Stage::COLOR_ATTACHMENT_OUTPUT, Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS);
    let (load, store) = (Mask::SHADER_STORAGE_READ, Mask::SHADER_STORAGE_WRITE);
    vec![
        (Access::NONE, Stage::NONE, none, none, Layout::UNDEFINED),
        (
            Access::COLOR_ATTACHMENT,
            output,
            Mask::COLOR_ATTACHMENT_READ,
            Mask::COLOR_ATTACHMENT_WRITE,
            Layout::COLOR_ATTACHMENT_OPTIMAL,
        ),
        (
            Access::DEPTH_ATTACHMENT,
            tests,
            Mask::DEPTH_STENCIL_ATTACHMENT_READ,
            Mask::DEPTH_STENCIL_ATTACHMENT_WRITE,
            Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        ),
        (Access::SAMPLED, effects, Mask::SHADER_SAMPLED_READ, none, Layout::SHADER_READ_ONLY_OPTIMAL),
        (Access::UNIFORM_READ, effects, Mask::UNIFORM_READ, none, Layout::UNDEFINED),
        (Access::STORAGE_WRITE, effects, none, store, Layout::GENERAL),
        (Access::STORAGE_UPDATE, effects, load, store, Layout::GENERAL),
        (Access::COMPUTE_READ, Stage::COMPUTE_SHADER, load, none, Layout::GENERAL),
        (Access::COMPUTE_WRITE, Stage::COMPUTE_SHADER, none, store, Layout::GENERAL),
        (Access::COPY_READ, Stage::COPY, Mask::TRANSFER_READ, none, Layout::TRANSFER_SRC_OPTIMAL),
        (Access::COPY_WRITE, Stage::COPY, none, Mask::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
        (
            Access::TRANSFER_WRITE,
            Stage::ALL_TRANSFER,
            none,
            Mask::TRANSFER_WRITE,
            Layout::TRANSFER_DST_OPTIMAL,
        ),
        (Access::HOST_READ, Stage::HOST, Mask::HOST_READ, none, Layout::GENERAL),
        (Access::ACQUIRED, output, none, none, Layout::UNDEFINED),
        (Access::PRESENT, Stage::NONE, none, none, Layout::PRESENT_SRC_KHR),
    ]
}

#[test]
fn each_constant_has_its_stages_accesses_and_layout() {
    for (access, stage, reads, writes, layout) in table() {
        assert_eq!(access, Access::new(stage, reads | writes, layout));
        assert_eq!(access.writes(), writes, "{access:?}");
        assert_eq!(access.discarded(), Access::new(stage, reads | writes, Layout::UNDEFINED));
    }
}

#[test]
fn the_table_has_every_constant() {
    let source: &str = include_str!("../../src/sync/access.rs");
    assert_eq!(source.matches("pub const ").count() - source.matches("pub const fn ").count(), table().len());
}

/// A host may name any access. Whatever is not known to be a read must be made available.
#[test]
fn every_kind_of_write_reaches_a_barriers_source() {
    let writes = [
        Mask::SHADER_WRITE,
        Mask::HOST_WRITE,
        Mask::MEMORY_WRITE,
        Mask::TRANSFORM_FEEDBACK_WRITE_EXT,
        Mask::ACCELERATION_STRUCTURE_WRITE_KHR,
        Mask::VIDEO_DECODE_WRITE_KHR,
    ];
    for write in writes {
        let access =
            Access::new(Stage::ALL_COMMANDS, write | Mask::MEMORY_READ | Mask::SHADER_READ, Layout::GENERAL);
        assert_eq!(access.writes(), write);
    }
}
