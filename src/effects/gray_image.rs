//! A gray PNG, for a shader to sample.

use std::{fs::File, io::BufReader, path::Path};

use ash::vk;

use super::watched_file::{WatchedFile, unusable};
use crate::{
    Error, Result,
    gpu::{Binding, Buffer, Image, ImageDesc},
    history::{MAX_SIDE, Ring},
    sync::{Access, Barrier, Recorder},
};

/// One black pixel until a file is loaded.
pub(super) struct GrayImage {
    file: WatchedFile,
    extent: vk::Extent2D,
    values: Vec<u16>,
    image: Option<Image>,
    /// The run in which `values` were uploaded. A reset may mean that the upload was never submitted.
    uploaded_in: Option<u64>,
}

impl Default for GrayImage {
    fn default() -> Self {
        let extent = vk::Extent2D { width: 1, height: 1 };
        Self { file: WatchedFile::default(), extent, values: vec![0], image: None, uploaded_in: None }
    }
}

impl GrayImage {
    /// As [`Effect::load`](super::Effect::load).
    pub(super) fn load(&mut self, path: &Path, again: bool) -> Result<bool> {
        let Some(decoded) = self.file.load(path, again, || decode(path))? else { return Ok(false) };
        (self.extent, self.values) = decoded;
        self.uploaded_in = None;
        Ok(true)
    }

    /// The image, uploaded first if it has to be.
    pub(super) fn binding(&mut self, recorder: &mut Recorder<'_>, ring: &Ring) -> Result<Binding<'_>> {
        let run: Option<u64> = Some(ring.stamp().run);
        if let Some(stale) = self.image.take_if(|_| self.uploaded_in != run) {
            recorder.retired().keep(stale);
        }
        let image: &Image = match &mut self.image {
            Some(image) => image,
            empty => empty.insert(upload(recorder, ring, self.extent, &self.values)?),
        };
        self.uploaded_in = run;
        Ok(Binding::Sampled(image.layer(0)))
    }
}

fn upload(recorder: &mut Recorder<'_>, ring: &Ring, extent: vk::Extent2D, values: &[u16]) -> Result<Image> {
    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
    let image = Image::new(ring.context(), "map", ImageDesc::new(extent, vk::Format::R16_UNORM, usage))?;
    let bytes = Buffer::with_bytes(
        ring.context(),
        "map bytes",
        vk::BufferUsageFlags::TRANSFER_SRC,
        bytemuck::cast_slice(values),
    )?;
    let (view, write) = (image.layer(0), Access::COPY_WRITE);
    recorder.barrier(Barrier {
        name: "map.upload",
        on: view.resource(),
        from: Access::NONE,
        to: write,
        why: "a new image has no layout until it is given one",
    });
    let whole =
        [vk::BufferImageCopy::default().image_subresource(view.first_layer()).image_extent(extent.into())];
    // SAFETY: the buffer holds one value for each texel, and the image is in that layout.
    recorder.pass("upload map", |recorder| unsafe {
        recorder.device().cmd_copy_buffer_to_image(
            recorder.commands(),
            bytes.handle(),
            view.image,
            write.layout,
            &whole,
        );
    });
    recorder.barrier(Barrier {
        name: "map.uploaded",
        on: view.resource(),
        from: write,
        to: Access::SAMPLED,
        why: "the pass must see the whole map",
    });
    recorder.retired().keep(bytes);
    Ok(image)
}

/// Editors often save a gray picture as RGB or with a palette, so colour counts as its luma.
fn decode(path: &Path) -> Result<(vk::Extent2D, Vec<u16>)> {
    let not_png = |error: png::DecodingError| unusable(path, format!("it is not a whole PNG: {error}"));
    let mut decoder =
        png::Decoder::new(BufReader::new(File::open(path).map_err(|error| unusable(path, error))?));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(not_png)?;
    let (width, height) = reader.info().size();
    Error::check_limit(format_args!("pixels a side in {}", path.display()), width.max(height), MAX_SIDE)?;
    let mut bytes: Vec<u8> = vec![0; reader.output_buffer_size().ok_or(Error::OutOfMemory)?];
    let layout = reader.next_frame(&mut bytes).map_err(not_png)?;

    let (samples, size) = (layout.color_type.samples(), layout.bit_depth as usize / 8);
    let gray = |pixel: &[u8]| -> u16 {
        // A lone byte is repeated, which maps 255 to 65535.
        let sample = |index: usize| {
            u32::from(u16::from_be_bytes([pixel[index * size], pixel[(index + 1) * size - 1]]))
        };
        (if samples < 3 {
            sample(0)
        } else {
            (299 * sample(0) + 587 * sample(1) + 114 * sample(2) + 500) / 1000
        }) as u16
    };
    Ok((
        vk::Extent2D { width, height },
        bytes[..layout.buffer_size()].chunks_exact(samples * size).map(gray).collect(),
    ))
}
