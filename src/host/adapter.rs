//! The physical devices, and choosing one.

use std::ffi::CStr;

use ash::vk;

use super::{
    Instance,
    instance::{no_driver, version_text},
};
use crate::{Error, Result, effects::params::normalize, gpu::Requirements};

/// A physical device.
#[derive(Clone, Debug)]
pub struct Adapter {
    /// Its number, in the order in which Vulkan lists them.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// Discrete, integrated and so on.
    pub kind: vk::PhysicalDeviceType,
    /// The Vulkan version that it supports.
    pub version: String,
    /// What it lacks, if it cannot be used.
    pub lacks: Option<String>,
    pub(super) handle: vk::PhysicalDevice,
    pub(super) families: Vec<vk::QueueFamilyProperties>,
    extensions: Vec<vk::ExtensionProperties>,
}

impl Adapter {
    /// Every physical device.
    pub fn list(instance: &Instance) -> Result<Vec<Self>> {
        // SAFETY: the instance is alive.
        let handles = match unsafe { instance.raw().enumerate_physical_devices() } {
            Ok(handles) if !handles.is_empty() => handles,
            Ok(_) | Err(vk::Result::ERROR_INITIALIZATION_FAILED) => return Err(no_driver()),
            Err(other) => return Err(other.into()),
        };
        handles
            .into_iter()
            .enumerate()
            .map(|(index, handle)| Self::describe(instance.raw(), index, handle))
            .collect()
    }

    /// The device that `wanted` names, by number or by part of its name. With none, the first usable
    /// one that is discrete, else integrated, else software.
    pub fn choose(adapters: Vec<Self>, wanted: Option<&str>) -> Result<Self> {
        let listed: String = adapters.iter().map(|adapter| format!("\n  {adapter}")).collect();
        let matches = |adapter: &Self| match wanted.map(|wanted| (wanted.parse::<usize>(), normalize(wanted)))
        {
            // A model's number, such as 4090, is a name.
            Some((Ok(index), _)) if index < 100 => adapter.index == index,
            Some((_, part)) => normalize(&adapter.name).contains(&part),
            None => true,
        };
        let preference = [
            vk::PhysicalDeviceType::DISCRETE_GPU,
            vk::PhysicalDeviceType::INTEGRATED_GPU,
            vk::PhysicalDeviceType::VIRTUAL_GPU,
        ];
        let rank = |adapter: &Self| {
            preference.iter().position(|&kind| kind == adapter.kind).unwrap_or(preference.len())
        };
        adapters
            .into_iter()
            .filter(|adapter| adapter.lacks.is_none() && matches(adapter))
            .min_by_key(rank)
            .ok_or_else(|| {
                let which: String = wanted.map(|wanted| format!(" matches \"{wanted}\"")).unwrap_or_default();
                Error::Unavailable(format!("no usable Vulkan device{which}; there are:{listed}"))
            })
    }

    /// The Vulkan handle.
    pub fn handle(&self) -> vk::PhysicalDevice {
        self.handle
    }

    /// Whether it offers a device extension.
    pub fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|found| found.extension_name_as_c_str() == Ok(name))
    }

    /// The first queue family with graphics and compute, which runs everything but transfers.
    pub fn main_family(&self) -> Option<u32> {
        self.families
            .iter()
            .position(|family| family.queue_flags.contains(Requirements::QUEUE))
            .map(|index| index as u32)
    }

    /// A family of copy engines, which run beside the shaders.
    pub(super) fn transfer_family(&self) -> Option<u32> {
        let dedicated = |family: &vk::QueueFamilyProperties| {
            family.queue_flags & !(vk::QueueFlags::SPARSE_BINDING | vk::QueueFlags::PROTECTED)
                == vk::QueueFlags::TRANSFER
        };
        self.families.iter().position(dedicated).map(|index| index as u32)
    }

    fn describe(instance: &ash::Instance, index: usize, handle: vk::PhysicalDevice) -> Result<Self> {
        // SAFETY: the instance has just listed the handle.
        let (properties, families, extensions, missing) = unsafe {
            (
                instance.get_physical_device_properties(handle),
                instance.get_physical_device_queue_family_properties(handle),
                instance.enumerate_device_extension_properties(handle)?,
                Requirements::missing(instance, handle),
            )
        };
        let name: String =
            properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
        let version: String = version_text(properties.api_version);
        let mut adapter = Self {
            index,
            name,
            kind: properties.device_type,
            version,
            lacks: missing,
            handle,
            families,
            extensions,
        };
        if adapter.lacks.is_none() {
            let mut words = vk::PhysicalDeviceVulkan11Features::default();
            let mut bytes = vk::PhysicalDeviceVulkan12Features::default();
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut words).push_next(&mut bytes);
            // SAFETY: the device has Vulkan 1.3, so it knows both structures.
            unsafe { instance.get_physical_device_features2(handle, &mut features) };
            if adapter.main_family().is_none() {
                adapter.lacks = Some("a queue for graphics and compute".to_owned());
            } else if words.storage_buffer16_bit_access == vk::FALSE
                || bytes.storage_buffer8_bit_access == vk::FALSE
            {
                adapter.lacks = Some("8-bit and 16-bit access to storage buffers".to_owned());
            }
        }
        Ok(adapter)
    }
}

impl std::fmt::Display for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind: &str = match self.kind {
            vk::PhysicalDeviceType::DISCRETE_GPU => "discrete",
            vk::PhysicalDeviceType::INTEGRATED_GPU => "integrated",
            vk::PhysicalDeviceType::VIRTUAL_GPU => "virtual",
            vk::PhysicalDeviceType::CPU => "software",
            _ => "other",
        };
        write!(f, "{}: {}, {kind}, Vulkan {}", self.index, self.name, self.version)?;
        self.lacks.as_ref().map_or(Ok(()), |lacks| write!(f, "; cannot be used: it lacks {lacks}"))
    }
}
