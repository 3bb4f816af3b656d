//! A frame from acquire to present, and replacing the swapchain without waiting for the GPU.

use std::sync::Arc;

use ash::{khr, vk};

use super::{
    Call, Fault, Surface,
    generation::{Generation, binary_semaphore},
    surface::failure,
};
use crate::{
    Error, Result,
    gpu::View,
    host::{Adapter, Frames, Gpu, GpuOptions},
    sync::{Access, Barrier, Event, Recorder, Retired, SemaphoreUse},
};

/// A window that changes size with every frame never shows that its old swapchains are free, unless
/// there are present fences. Once this many have piled up, we wait.
const MOST_REPLACED: usize = 8;

/// The images that a window shows. It rebuilds itself when the window or the driver calls for that.
pub struct Swapchain {
    gpu: Gpu,
    functions: khr::swapchain::Device,
    surface: Arc<Surface>,
    format: vk::SurfaceFormatKHR,
    present_fences: bool,
    current: Option<Generation>,
    /// The window size that `current` was made for, or `None` if the driver has asked for another.
    made_for: Option<vk::Extent2D>,
    /// Earlier generations, whose last presents may still be queued.
    replaced: Vec<Generation>,
    /// One for each *frame in flight*, because which image comes next is not known until it is acquired.
    acquired: Vec<vk::Semaphore>,
    generations: u64,
    faults: Vec<Fault>,
    attempts: u64,
}

/// What a frame draws into.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The swapchain image, ready for [`Access::COLOR_ATTACHMENT`]. Its contents are undefined.
    pub view: View<'a>,
    /// The frame's index among those in flight. Whatever the caller keeps under it is free.
    pub turn: usize,
}

impl Swapchain {
    /// Opens one of the surface's [`adapters`](Surface::adapters). The extensions and features of
    /// `options` are replaced by those for presenting.
    pub fn open(surface: Surface, adapter: Adapter, options: GpuOptions<'_>) -> Result<Self> {
        let (gpu, present_fences) = surface.open(adapter, options)?;
        Ok(Self {
            functions: khr::swapchain::Device::new(gpu.context().instance(), gpu.context().device()),
            format: surface.format(&gpu)?,
            gpu,
            surface: Arc::new(surface),
            present_fences,
            current: None,
            made_for: None,
            replaced: Vec::new(),
            acquired: Vec::new(),
            generations: 0,
            faults: Vec::new(),
            attempts: 0,
        })
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The format of every image.
    pub fn format(&self) -> vk::Format {
        self.format.format
    }

    /// Whether the last frame was lost or may have looked wrong, so that another should be drawn.
    pub fn is_stale(&self) -> bool {
        self.made_for.is_none()
    }

    /// How many swapchains have been made, and how many of the earlier ones still wait to be freed.
    pub fn generations(&self) -> (u64, usize) {
        (self.generations, self.replaced.len())
    }

    /// Makes a call fail on purpose, for tests.
    pub fn inject(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    /// Acquires an image, submits what `draw` records, and presents the image. `window` is the
    /// window's size in pixels.
    ///
    /// Returns `false`, without calling `draw`, if the window has no area or the swapchain turned out
    /// to be out of date.
    ///
    /// # Safety
    /// `frames` runs on the main queue of [`gpu`](Self::gpu), and is the same for every call.
    pub unsafe fn frame<E: From<Error>>(
        &mut self,
        frames: &mut Frames,
        window: vk::Extent2D,
        draw: impl FnOnce(&mut Recorder<'_>, Target<'_>) -> Result<(), E>,
    ) -> Result<bool, E> {
        if self.made_for != Some(window) && !self.rebuild(window)? {
            return Ok(false);
        }
        // The submission that last waited on this turn's semaphore has finished, so it can be reused.
        let turn: usize = frames.wait_for_turn()?;
        let acquired: vk::Semaphore = self.acquire_semaphore(turn)?;
        let Some(index) = self.acquire(acquired)? else { return Ok(false) };

        let Self { current: Some(current), replaced, present_fences, .. } = self else { return Ok(false) };
        let image = &current.images[index as usize];
        // SAFETY: the generation lives until the submissions that use its images have finished.
        let view: View<'_> = unsafe { View::from_raw(&image.name, image.view) };
        let drawn: Result<(), E> = frames.submit(|recorder, submission| -> Result<_> {
            let binary = |name, semaphore, stage| SemaphoreUse { name, semaphore, value: 0, stage };
            // SAFETY: the acquire has queued the first one's signal. The second was last waited on by
            // this image's last present, which is over by the time that the first is signalled.
            unsafe {
                submission.wait_binary(binary("acquired", acquired, Access::ACQUIRED.stage));
                submission.signal_binary(binary("drawn", image.drawn, vk::PipelineStageFlags2::ALL_COMMANDS));
            }
            retire_replaced(replaced, *present_fences, image.was_presented, recorder.retired());
            recorder.barrier(Barrier {
                name: "swapchain.acquired",
                on: view.resource(),
                from: Access::ACQUIRED,
                to: Access::COLOR_ATTACHMENT,
                why: "the display may read the image until the acquire semaphore is signalled",
            });
            let drawn: Result<(), E> = draw(recorder, Target { view, turn });
            recorder.barrier(Barrier {
                name: "swapchain.present",
                on: view.resource(),
                from: Access::COLOR_ATTACHMENT,
                to: Access::PRESENT,
                why: "the display needs another layout, which must not change under the drawing",
            });
            Ok(drawn)
        })?;
        // Even after a failure, because presenting is what gives the image back.
        self.present(index)?;
        drawn.map(|()| true)
    }

    /// Returns the next image's index, and has `signal` signalled once the display has let go of it.
    fn acquire(&mut self, signal: vk::Semaphore) -> Result<Option<u32>> {
        let Some(current) = &self.current else { return Ok(None) };
        let mut index: u32 = 0;
        self.attempts += 1;
        let outcome = Fault::around(&self.faults, Call::Acquire, self.attempts, || {
            // SAFETY: the semaphore is unsignalled and unused, and we hold no other image.
            let found = unsafe {
                self.functions.acquire_next_image(current.handle, u64::MAX, signal, vk::Fence::null())
            };
            found.map(|(image, suboptimal)| {
                index = image;
                suboptimal
            })
        });
        // SUBOPTIMAL is a success: the semaphore will be signalled, so the frame must go on and wait
        // for it. OUT_OF_DATE has given no image and left the semaphore alone.
        if !self.note("vkAcquireNextImageKHR", outcome)? {
            return Ok(None);
        }
        self.log(Event::Acquire { image: index });
        Ok(Some(index))
    }

    fn present(&mut self, index: u32) -> Result<()> {
        self.log(Event::Present { image: index });
        let Some(current) = &mut self.current else { return Ok(()) };
        let fence: Option<vk::Fence> = self.present_fences.then(|| current.next_fence()).transpose()?;
        let image = &mut current.images[index as usize];
        image.was_presented = true;
        let (waits, swapchains, indices) = ([image.drawn], [current.handle], [index]);
        let mut fences = vk::SwapchainPresentFenceInfoEXT::default().fences(fence.as_slice());
        let mut info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&swapchains)
            .image_indices(&indices);
        if fence.is_some() {
            info = info.push_next(&mut fences);
        }
        // SAFETY: the image is acquired, its semaphore's signal has been submitted, and the queue is locked.
        let present = || unsafe { self.functions.queue_present(*self.gpu.queue().lock(), &info) };
        let outcome = Fault::around(&self.faults, Call::Present, self.attempts, present);
        use vk::Result as R;
        if !matches!(outcome, Ok(_) | Err(R::ERROR_OUT_OF_DATE_KHR | R::ERROR_SURFACE_LOST_KHR)) {
            current.cancel_fence();
        }
        self.note("vkQueuePresentKHR", outcome).map(drop)
    }

    /// Marks the swapchain for rebuilding if a call asked for that. Returns whether the call succeeded.
    fn note(&mut self, call: &'static str, suboptimal: Result<bool, vk::Result>) -> Result<bool> {
        match suboptimal {
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            Err(error) => return Err(failure(call)(error)),
        }
        Ok(suboptimal.is_ok())
    }

    /// Replaces the swapchain, unless the window is minimised. No swapchain can have a size of zero.
    fn rebuild(&mut self, window: vk::Extent2D) -> Result<bool> {
        let offered: vk::SurfaceCapabilitiesKHR = self.surface.capabilities(&self.gpu)?;
        let Some(extent) = extent_for(&offered, window) else { return Ok(false) };
        if self.replaced.len() >= MOST_REPLACED {
            self.wait_for_queue()?;
            self.replaced.clear();
        }
        // The old swapchain is retired by the attempt, even if that fails.
        self.made_for = None;
        let old: vk::SwapchainKHR = self.current.as_ref().map(|old| old.handle).unwrap_or_default();
        self.replaced.extend(self.current.take());
        let context = self.gpu.context();
        self.current = Some(Generation::new(context, &self.surface, &offered, self.format, extent, old)?);
        self.made_for = Some(window);
        self.generations += 1;
        Ok(true)
    }

    fn acquire_semaphore(&mut self, turn: usize) -> Result<vk::Semaphore> {
        for index in self.acquired.len()..=turn {
            self.acquired.push(binary_semaphore(self.gpu.context(), &format!("frame {index} acquired"))?);
        }
        Ok(self.acquired[turn])
    }

    /// Without present fences, this is all that Vulkan offers to wait for the last presents.
    fn wait_for_queue(&self) -> Result<()> {
        // SAFETY: the queue is locked.
        Ok(unsafe { self.gpu.context().device().queue_wait_idle(*self.gpu.queue().lock()) }?)
    }

    fn log(&self, event: Event) {
        if let Some(trace) = self.gpu.context().trace() {
            trace.log(event);
        }
    }
}

/// Moves to `retired` the swapchains whose presents will be over when this frame has finished.
///
/// A present fence says so directly. Without them there is one sign: this frame waits for an image
/// that `was_presented` on the new swapchain, and the queue took that present after all the old ones.
fn retire_replaced(replaced: &mut Vec<Generation>, fences: bool, was_presented: bool, retired: &mut Retired) {
    let is_free = |old: &mut Generation| if fences { old.fences_have_signalled() } else { was_presented };
    replaced.extract_if(.., is_free).for_each(|old| retired.keep(old));
}

/// The size that the swapchain must have, or `None` if the window has no area.
fn extent_for(offered: &vk::SurfaceCapabilitiesKHR, window: vk::Extent2D) -> Option<vk::Extent2D> {
    let (least, most) = (offered.min_image_extent, offered.max_image_extent);
    // On Wayland the surface has no size of its own: it takes the swapchain's.
    let extent = match offered.current_extent.width {
        u32::MAX => vk::Extent2D {
            width: window.width.max(least.width).min(most.width),
            height: window.height.max(least.height).min(most.height),
        },
        _ => offered.current_extent,
    };
    [window, extent].iter().all(|size| size.width > 0 && size.height > 0).then_some(extent)
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // A wait fails only if the device is lost or memory has run out, and then nothing better can be done.
        let _ = self.wait_for_queue();
        for &semaphore in &self.acquired {
            // SAFETY: each acquire was followed by a submission that waited on it, and those have finished.
            unsafe { self.gpu.context().device().destroy_semaphore(semaphore, None) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extent_is_the_surfaces_or_else_the_windows_and_never_zero() {
        let size = |width: u32, height: u32| vk::Extent2D { width, height };
        let offering = |current_extent: vk::Extent2D| vk::SurfaceCapabilitiesKHR {
            current_extent,
            min_image_extent: size(1, 1),
            max_image_extent: size(4096, 4096),
            ..Default::default()
        };
        let wayland = offering(size(u32::MAX, u32::MAX));
        assert_eq!(extent_for(&offering(size(640, 480)), size(600, 400)), Some(size(640, 480)));
        assert_eq!(extent_for(&wayland, size(600, 5000)), Some(size(600, 4096)));
        assert_eq!(extent_for(&wayland, size(0, 0)), None);
        assert_eq!(extent_for(&offering(size(0, 0)), size(600, 400)), None);
    }
}
