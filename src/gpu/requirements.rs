//! What the library needs of a device.

use std::ffi::CStr;

use ash::{khr, vk};

/// What a host must enable on the device that it lends. The queue needs graphics and compute.
pub struct Requirements;

impl Requirements {
    /// The lowest Vulkan version, for the instance and the device.
    pub const API_VERSION: u32 = vk::API_VERSION_1_3;

    /// The device extensions.
    pub const EXTENSIONS: [&CStr; 1] = [khr::push_descriptor::NAME];

    /// The capabilities of the queue that runs the recorded commands.
    pub const QUEUE: vk::QueueFlags =
        vk::QueueFlags::from_raw(vk::QueueFlags::GRAPHICS.as_raw() | vk::QueueFlags::COMPUTE.as_raw());

    /// The Vulkan 1.0 features. One shader serves targets of every format, and feedback is stored
    /// from either stage.
    pub fn features() -> vk::PhysicalDeviceFeatures {
        vk::PhysicalDeviceFeatures::default()
            .shader_storage_image_write_without_format(true)
            .fragment_stores_and_atomics(true)
    }

    /// The Vulkan 1.3 features, which every 1.3 device has.
    pub fn features_1_3() -> vk::PhysicalDeviceVulkan13Features<'static> {
        vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true)
    }

    /// The first requirement that `physical_device` does not meet.
    ///
    /// # Safety
    /// `physical_device` belongs to `instance`.
    pub unsafe fn missing(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Option<String> {
        // SAFETY: the caller vouches for the handle.
        let (properties, features, extensions) = unsafe {
            (
                instance.get_physical_device_properties(physical_device),
                instance.get_physical_device_features(physical_device),
                instance.enumerate_device_extension_properties(physical_device).unwrap_or_default(),
            )
        };
        let offered =
            |name: &CStr| extensions.iter().any(|found| found.extension_name_as_c_str() == Ok(name));
        if properties.api_version < Self::API_VERSION {
            Some("Vulkan 1.3".to_owned())
        } else if features.shader_storage_image_write_without_format == vk::FALSE {
            Some("shaderStorageImageWriteWithoutFormat".to_owned())
        } else if features.fragment_stores_and_atomics == vk::FALSE {
            Some("fragmentStoresAndAtomics".to_owned())
        } else {
            Self::EXTENSIONS
                .iter()
                .find(|name| !offered(name))
                .map(|name| name.to_string_lossy().into_owned())
        }
    }
}
