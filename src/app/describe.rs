//! What `afterimage effects` and `afterimage devices` print.

use std::fmt::Write;

use anyhow::Result;
use ash::vk;

use crate::{
    FrameDesc, FrameFormat, Ring,
    effects::{self, AnyEffect},
    host::{Adapter, Gpu, GpuOptions, Instance, InstanceOptions},
};

/// One effect in full, or all of them.
pub(super) fn effects(name: Option<&str>) -> Result<String> {
    let chosen: Vec<Box<dyn AnyEffect>> =
        name.map_or(Ok(effects::all()), |name| effects::by_name(name).map(|one| vec![one]))?;
    let described: Vec<String> =
        chosen.iter().map(|effect| describe_effect(&**effect)).collect::<Result<_>>()?;
    Ok(described.join("\n"))
}

fn describe_effect(effect: &dyn AnyEffect) -> Result<String> {
    let mut text: String = format!("{}: {}\n", effect.name(), effect.summary());
    for param in effect.params() {
        let setting: String = format!("{}={}", param.key, param.default);
        writeln!(text, "  {setting:<20}{}\n  {:<20}Takes {}.", param.help, "", param.takes())?;
    }
    for preset in effect.presets() {
        let settings: &str = if preset.settings.is_empty() { "the defaults" } else { preset.settings };
        writeln!(text, "  {:<20}{settings}", format!("preset={}", preset.name))?;
    }
    Ok(text)
}

/// Every device, with the longest history that it can hold or the reason that it cannot be used.
pub(super) fn devices() -> Result<String> {
    let instance = Instance::new(InstanceOptions::default())?;
    let adapters: Vec<Adapter> = Adapter::list(&instance)?;
    let default: Option<usize> = Adapter::choose(adapters.clone(), None).ok().map(|adapter| adapter.index);
    let mut text = String::new();
    for adapter in adapters {
        writeln!(text, "{adapter}{}", if default == Some(adapter.index) { " (default)" } else { "" })?;
        if adapter.lacks.is_some() {
            continue;
        }
        match Gpu::new(&instance, adapter, GpuOptions::default()) {
            Ok(gpu) => {
                let longest = |width: u32, height: u32| -> u32 {
                    Ring::longest(
                        gpu.context(),
                        FrameDesc::new(vk::Extent2D { width, height }, FrameFormat::Rgba8),
                    )
                };
                let queue: &str = if gpu.transfer_queues().is_some() { "a" } else { "no" };
                writeln!(
                    text,
                    "   {} MiB of memory, {queue} transfer queue",
                    gpu.context().memory_size() >> 20
                )?;
                writeln!(
                    text,
                    "   longest 8-bit history: {} frames at 1080p, {} at 4K",
                    longest(1920, 1080),
                    longest(3840, 2160)
                )?;
            }
            Err(error) => writeln!(text, "   cannot be used: {error}")?,
        }
    }
    Ok(text)
}
