//! The device and allocator that the host lends.

use std::{
    any::Any,
    ffi::CString,
    sync::{Arc, Mutex},
};

use ash::{ext::debug_utils, khr::push_descriptor, vk};
use gpu_allocator::vulkan::Allocator;

use super::memory::Budget;
use crate::{
    Result,
    sync::{Recorder, Retired, Trace},
};

/// What [`Context::new`] borrows.
pub struct ContextDesc<'a> {
    /// The host's instance.
    pub instance: &'a ash::Instance,
    /// The physical device behind `device`.
    pub physical_device: vk::PhysicalDevice,
    /// The host's device, created with the [`Requirements`](super::Requirements).
    pub device: &'a ash::Device,
    /// The host's allocator, which all memory comes from.
    pub allocator: Arc<Mutex<Allocator>>,
    /// Whether the instance has `VK_EXT_debug_utils`, so that objects and passes can be named.
    pub debug_utils: bool,
    /// Where to log barriers and passes.
    pub trace: Option<Arc<Trace>>,
}

/// A borrowed device. Clones are cheap, and every resource holds one.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    instance: ash::Instance,
    physical_device: vk::PhysicalDevice,
    device: ash::Device,
    properties: vk::PhysicalDeviceProperties,
    push_descriptors: push_descriptor::Device,
    labels: Option<debug_utils::Device>,
    trace: Option<Arc<Trace>>,
    sampler: vk::Sampler,
    budget: Budget,
    allocator: Arc<Mutex<Allocator>>,
    /// Last, because it may destroy the device, which the allocator must not outlive.
    _owner: Box<dyn Any + Send + Sync>,
}

impl Context {
    /// Borrows a device.
    ///
    /// # Safety
    /// The handles belong together, and the device was created with the
    /// [`Requirements`](super::Requirements). It outlives this context, every clone of it and
    /// everything made from it.
    pub unsafe fn new(desc: ContextDesc<'_>) -> Result<Self> {
        // SAFETY: the caller keeps the device alive.
        unsafe { Self::with_owner(desc, Box::new(())) }
    }

    /// As [`new`](Self::new), but `owner` keeps the device alive and is dropped last.
    pub(crate) unsafe fn with_owner(
        desc: ContextDesc<'_>,
        owner: Box<dyn Any + Send + Sync>,
    ) -> Result<Self> {
        let ContextDesc { instance, physical_device, device, allocator, debug_utils, trace } = desc;
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let bilinear = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(clamp)
            .address_mode_v(clamp)
            .address_mode_w(clamp);
        // SAFETY: the caller vouches for the handles.
        let (properties, budget, sampler) = unsafe {
            (
                instance.get_physical_device_properties(physical_device),
                Budget::of(instance, physical_device),
                device.create_sampler(&bilinear, None)?,
            )
        };
        let context = Self(Arc::new(Shared {
            instance: instance.clone(),
            physical_device,
            device: device.clone(),
            properties,
            push_descriptors: push_descriptor::Device::new(instance, device),
            labels: debug_utils.then(|| debug_utils::Device::new(instance, device)),
            trace,
            sampler,
            budget,
            allocator,
            _owner: owner,
        }));
        context.name(sampler, "bilinear sampler");
        Ok(context)
    }

    /// Starts recording into `commands`. Resources that get replaced meanwhile go to `retired`.
    ///
    /// # Safety
    /// - `commands` is recording, outside a render pass. Its bound pipelines, push descriptors, push
    ///   constants, viewport and scissor may be changed.
    /// - Command buffers are submitted to one queue, in the order in which they were recorded. If
    ///   one is discarded instead, every history that it wrote is reset before it is used again.
    /// - Whatever is used with the recorder, and `retired`'s contents, are dropped only after the
    ///   GPU has finished the commands.
    /// - Barriers and accesses that the caller names are true.
    pub unsafe fn recorder<'a>(
        &'a self,
        commands: vk::CommandBuffer,
        retired: &'a mut Retired,
    ) -> Recorder<'a> {
        Recorder {
            device: &self.0.device,
            commands,
            retired,
            labels: self.0.labels.as_ref(),
            trace: self.trace(),
            stopwatch: None,
        }
    }

    /// The instance.
    pub fn instance(&self) -> &ash::Instance {
        &self.0.instance
    }

    /// The physical device.
    pub fn physical_device(&self) -> vk::PhysicalDevice {
        self.0.physical_device
    }

    /// The device.
    pub fn device(&self) -> &ash::Device {
        &self.0.device
    }

    /// The allocator.
    pub fn allocator(&self) -> &Arc<Mutex<Allocator>> {
        &self.0.allocator
    }

    /// The device's properties and limits.
    pub fn properties(&self) -> &vk::PhysicalDeviceProperties {
        &self.0.properties
    }

    /// Whether the device is a program on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.0.properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// What optimally tiled images of `format` can do.
    pub fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        // SAFETY: the handles belong together.
        unsafe { self.instance().get_physical_device_format_properties(self.physical_device(), format) }
            .optimal_tiling_features
    }

    /// Where barriers and passes are logged.
    pub fn trace(&self) -> Option<&Trace> {
        self.0.trace.as_deref()
    }

    /// Gives an object of this device the name that validation and frame debuggers show.
    pub(crate) fn name(&self, object: impl vk::Handle, name: &str) {
        let (Some(labels), Ok(name)) = (&self.0.labels, CString::new(name)) else { return };
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
        // SAFETY: callers name objects that they have just created. A missing name harms nothing.
        let _ = unsafe { labels.set_debug_utils_object_name(&info) };
    }

    pub(super) fn push_descriptors(&self) -> &push_descriptor::Device {
        &self.0.push_descriptors
    }

    pub(super) fn sampler(&self) -> vk::Sampler {
        self.0.sampler
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.0.budget
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: every pipeline that bound the sampler held a context, so all of them are gone.
        unsafe { self.device.destroy_sampler(self.sampler, None) };
    }
}
