//! A host that uses a `PingPong` by itself and, unlike the effects, shows the newest result.

use afterimage::{
    Access, PingPong, Recorder, Result, Ring, View,
    gpu::{Binding, ImageDesc, Pipeline, PipelineDesc, Raster, attachment, render},
    host::Gpu,
};
use ash::vk::{self, ImageUsageFlags as Usage};

use super::host::{Submits, tiny};

pub const NAME: &str = "pair";

pub fn run(gpu: &Gpu, submits: Submits) -> Result<()> {
    let (context, desc, writer) = (gpu.context(), tiny().frame_desc(), Access::COLOR_ATTACHMENT);
    // Several layers, because the shader reads an array.
    let image = ImageDesc {
        layers: 2,
        ..ImageDesc::new(desc.extent, desc.format.stored(), Usage::SAMPLED | Usage::COLOR_ATTACHMENT)
    };
    let (mut pair, mut screen) =
        (PingPong::new(context, NAME, image)?, Ring::new(context, "screen", desc, 1)?);
    let raster = Raster {
        vertex: include_bytes!(concat!(env!("OUT_DIR"), "/pass/fullscreen.vert.spv")),
        fragment: include_bytes!(concat!(env!("OUT_DIR"), "/bench/mean.frag.spv")),
        colors: &[image.format],
        depth: None,
        samples: image.samples,
        cull: vk::CullModeFlags::NONE,
    };
    let bindings = &[vk::DescriptorType::COMBINED_IMAGE_SAMPLER];
    // SAFETY: the shader declares that binding, and writes one colour.
    let copy = unsafe {
        Pipeline::graphics(context, PipelineDesc { name: "copy", bindings, constants: &[] }, raster)?
    };
    // SAFETY: the pair and the ring put both views in these layouts.
    let draw = |recorder: &mut Recorder<'_>, from: View<'_>, to: View<'_>| unsafe {
        copy.push::<0, _>(recorder, &1u32);
        copy.bind(recorder, [Binding::Sampled(from)]);
        let color = attachment(to, writer, vk::AttachmentLoadOp::DONT_CARE);
        render(recorder, to.extent, &[color], None, |recorder| {
            recorder.device().cmd_draw(recorder.commands(), 3, 1, 0, 0)
        });
    };

    // An odd period, so that each image of the pair is the newest at some reset.
    submits.run(gpu, 8, |recorder, number| {
        if number % 3 == 0 {
            pair.reset();
        }
        pair.write(recorder, writer, draw);
        screen.write(recorder, writer, |recorder, slot| draw(recorder, pair.newest().unwrap(), slot.stored));
        Ok(())
    })
}
