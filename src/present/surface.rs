//! A window as Vulkan sees it, and a device that can present to it.

use std::{any::Any, ffi::CStr, sync::Arc};

use ash::{ext, khr, vk};
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};

use crate::{
    Error, Result,
    host::{Adapter, Gpu, GpuOptions, Instance, InstanceOptions, Validation},
};

/// What an instance needs before a device can offer present fences.
const FOR_PRESENT_FENCES: [&CStr; 2] =
    [khr::get_surface_capabilities2::NAME, ext::surface_maintenance1::NAME];

/// A window's surface, on an instance of its own. It keeps the window alive.
pub struct Surface {
    functions: khr::surface::Instance,
    pub(super) handle: vk::SurfaceKHR,
    instance: Arc<Instance>,
    _window: Arc<dyn Any + Send + Sync>,
}

impl Surface {
    /// Creates an instance with the extensions that `window` needs, and the surface.
    pub fn new<W>(window: Arc<W>, validation: Option<Validation>) -> Result<Self>
    where
        W: HasDisplayHandle + HasWindowHandle + Send + Sync + 'static,
    {
        let no_handle =
            |error: HandleError| Error::Unavailable(format!("cannot draw to the window: {error}"));
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let raw_window = window.window_handle().map_err(no_handle)?.as_raw();
        // SAFETY: ash-window lists static, terminated strings.
        let name = |&pointer| unsafe { CStr::from_ptr(pointer) };
        let extensions: Vec<&CStr> =
            ash_window::enumerate_required_extensions(display)?.iter().map(name).collect();
        let instance = Instance::new(InstanceOptions {
            validation,
            extensions: &extensions,
            optional_extensions: &FOR_PRESENT_FENCES,
        })?;
        let (entry, raw) = (instance.entry(), instance.raw());
        // SAFETY: the handles are the window's, which is kept until the surface has been destroyed.
        let handle = unsafe { ash_window::create_surface(entry, raw, display, raw_window, None)? };
        Ok(Self { functions: khr::surface::Instance::new(entry, raw), handle, instance, _window: window })
    }

    /// Every physical device. Those whose main queue cannot present here lack that.
    pub fn adapters(&self) -> Result<Vec<Adapter>> {
        let mut adapters: Vec<Adapter> = Adapter::list(&self.instance)?;
        for adapter in adapters.iter_mut().filter(|adapter| adapter.lacks.is_none()) {
            if !self.is_reachable_from(adapter)? {
                adapter.lacks = Some("a way to present to this window".to_owned());
            }
        }
        Ok(adapters)
    }

    /// Opens a device for presenting, and says whether it has present fences.
    pub(super) fn open(&self, adapter: Adapter, options: GpuOptions<'_>) -> Result<(Gpu, bool)> {
        // A device that lists the extension must have its one feature.
        let present_fences: bool = adapter.has_extension(ext::swapchain_maintenance1::NAME)
            && FOR_PRESENT_FENCES.iter().all(|name| self.instance.has_extension(name));
        let mut feature =
            vk::PhysicalDeviceSwapchainMaintenance1FeaturesEXT::default().swapchain_maintenance1(true);
        let mut extensions: Vec<&CStr> = vec![khr::swapchain::NAME];
        extensions.extend(present_fences.then_some(ext::swapchain_maintenance1::NAME));
        let options = GpuOptions {
            extensions: &extensions,
            features: if present_fences { Some(&mut feature) } else { None },
            ..options
        };
        Ok((Gpu::new(&self.instance, adapter, options)?, present_fences))
    }

    /// The sizes, image counts and transforms that a swapchain may have now.
    pub(super) fn capabilities(&self, gpu: &Gpu) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the device is one of `adapters`, and supports the surface.
        Ok(unsafe {
            self.functions
                .get_physical_device_surface_capabilities(gpu.adapter().handle(), self.handle)
                .map_err(failure("vkGetPhysicalDeviceSurfaceCapabilitiesKHR"))?
        })
    }

    /// The format to present in. The display pass can encode for itself and user interfaces blend
    /// encoded values, so `_UNORM` comes first. No format is certain to be offered.
    pub(super) fn format(&self, gpu: &Gpu) -> Result<vk::SurfaceFormatKHR> {
        // SAFETY: as in `capabilities`.
        let offered = unsafe {
            self.functions
                .get_physical_device_surface_formats(gpu.adapter().handle(), self.handle)
                .map_err(failure("vkGetPhysicalDeviceSurfaceFormatsKHR"))?
        };
        let rank = |offer: &vk::SurfaceFormatKHR| -> (bool, bool) {
            let plain = matches!(offer.format, vk::Format::B8G8R8A8_UNORM | vk::Format::R8G8B8A8_UNORM);
            (offer.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR, !plain)
        };
        offered.into_iter().min_by_key(rank).ok_or(Error::Vulkan(vk::Result::ERROR_FORMAT_NOT_SUPPORTED))
    }

    fn is_reachable_from(&self, adapter: &Adapter) -> Result<bool> {
        let Some(family) = adapter.main_family().filter(|_| adapter.has_extension(khr::swapchain::NAME))
        else {
            return Ok(false);
        };
        // SAFETY: the adapter is this instance's, and the family is the adapter's.
        Ok(unsafe {
            self.functions
                .get_physical_device_surface_support(adapter.handle(), family, self.handle)
                .map_err(failure("vkGetPhysicalDeviceSurfaceSupportKHR"))?
        })
    }
}

/// Names a window system's `call` in the two results that otherwise say nothing.
pub(super) fn failure(call: &'static str) -> impl Fn(vk::Result) -> Error {
    move |result| match result {
        vk::Result::ERROR_UNKNOWN | vk::Result::ERROR_INITIALIZATION_FAILED => {
            Error::CannotPresent { call, result }
        }
        other => other.into(),
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: every swapchain holds the surface, so all of them are gone.
        unsafe { self.functions.destroy_surface(self.handle, None) };
    }
}
