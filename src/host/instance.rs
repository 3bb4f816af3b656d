//! The loader, the instance and the validation layer.

use std::{
    ffi::{CStr, c_char},
    sync::{Arc, Mutex, PoisonError},
};

use ash::{ext, khr, vk};

use super::Validation;
use crate::{Error, Result, gpu::Requirements};

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// The oldest layer that is known to report hazards in shaders, on attachments and between submits.
const THOROUGH_LAYER: u32 = vk::make_api_version(0, 1, 4, 321);

/// Held while an instance is made or destroyed, which loads or unloads drivers and layers. A driver that
/// is loaded amid another thread's unloading can be linked to the wrong libraries, and go missing.
static LOADING: Mutex<()> = Mutex::new(());

/// What an [`Instance`] is made with.
#[derive(Clone, Default)]
pub struct InstanceOptions<'a> {
    /// Runs under synchronization validation, and reports here.
    pub validation: Option<Validation>,
    /// Extensions that are needed.
    pub extensions: &'a [&'a CStr],
    /// Extensions that are enabled where they exist.
    pub optional_extensions: &'a [&'a CStr],
}

/// A Vulkan instance.
pub struct Instance {
    entry: ash::Entry,
    raw: ash::Instance,
    extensions: Vec<std::ffi::CString>,
    layer_version: Option<u32>,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    _validation: Option<Validation>,
}

impl Instance {
    /// Loads Vulkan and creates an instance.
    pub fn new(options: InstanceOptions<'_>) -> Result<Arc<Self>> {
        let loading = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the system's loader is trusted, and `entry` outlives everything loaded through it.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| {
            Error::Unavailable(format!(
                "no Vulkan loader ({error}); install one, such as Debian's libvulkan1"
            ))
        })?;
        let layer_version: Option<u32> =
            options.validation.as_ref().map(|_| layer_version(&entry)).transpose()?;

        // SAFETY: no handle is involved.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None)? };
        let is_offered =
            |name: &&CStr| offered.iter().any(|found| found.extension_name_as_c_str() == Ok(*name));
        // MoltenVK is only listed to those who ask for portability.
        let useful = [ext::debug_utils::NAME, khr::portability_enumeration::NAME];
        let mut extensions: Vec<&CStr> =
            useful.iter().chain(options.optional_extensions).copied().filter(is_offered).collect();
        extensions.extend(options.extensions);
        let mut flags = vk::InstanceCreateFlags::empty();
        if extensions.contains(&khr::portability_enumeration::NAME) {
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }

        let application = vk::ApplicationInfo::default()
            .application_name(c"afterimage")
            .api_version(Requirements::API_VERSION);
        let mut info = vk::InstanceCreateInfo::default().flags(flags).application_info(&application);
        let layers: [*const c_char; 1] = [LAYER.as_ptr()];
        // Without the heuristic the layer misses every read and write in a shader.
        let settings =
            [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(|name| vk::LayerSettingEXT {
                value_count: 1,
                p_values: std::ptr::from_ref(&vk::TRUE).cast(),
                ..vk::LayerSettingEXT::default()
                    .layer_name(LAYER)
                    .setting_name(name)
                    .ty(vk::LayerSettingTypeEXT::BOOL32)
            });
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        let mut features = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        if let Some(version) = layer_version {
            info = info.enabled_layer_names(&layers);
            if version >= THOROUGH_LAYER {
                // The layer reads these without VK_EXT_layer_settings, a name that older loaders refuse.
                info = info.push_next(&mut settings);
            } else {
                log::warn!(
                    "validation layer {} is old: it can miss hazards in shaders, on attachments and between submits",
                    version_text(version)
                );
                extensions.push(ext::validation_features::NAME);
                info = info.push_next(&mut features);
            }
        }
        let names: Vec<*const c_char> = extensions.iter().map(|name| name.as_ptr()).collect();
        // SAFETY: everything that `info` points to is alive.
        let raw = unsafe { entry.create_instance(&info.enabled_extension_names(&names), None) }.map_err(
            |error| match error {
                vk::Result::ERROR_INCOMPATIBLE_DRIVER => no_driver(),
                vk::Result::ERROR_LAYER_NOT_PRESENT => Error::Unavailable(
                    "the validation layer is listed, but its library does not load".to_owned(),
                ),
                vk::Result::ERROR_EXTENSION_NOT_PRESENT => {
                    Error::Unavailable(format!("no Vulkan driver offers all of {:?}", options.extensions))
                }
                other => other.into(),
            },
        )?;

        drop(loading);
        let extensions = extensions.into_iter().map(CStr::to_owned).collect();
        let mut instance = Self {
            entry,
            raw,
            extensions,
            layer_version,
            messenger: None,
            _validation: options.validation.clone(),
        };
        if let Some(validation) = &options.validation {
            let debug = ext::debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the instance keeps `validation` until it has destroyed the messenger.
            let messenger =
                unsafe { debug.create_debug_utils_messenger(&validation.messenger_info(), None)? };
            instance.messenger = Some((debug, messenger));
        }
        Ok(Arc::new(instance))
    }

    /// The loader.
    pub fn entry(&self) -> &ash::Entry {
        &self.entry
    }

    /// The instance.
    pub fn raw(&self) -> &ash::Instance {
        &self.raw
    }

    /// Whether an extension is enabled.
    pub fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|enabled| **enabled == *name)
    }

    /// Whether validation is on, with a layer new enough that a clean run means something.
    pub fn sees_hazards(&self) -> bool {
        self.layer_version.is_some_and(|version| version >= THOROUGH_LAYER)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let _loading = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: every device holds the instance, so all of them are gone.
        unsafe {
            if let Some((debug, messenger)) = &self.messenger {
                debug.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

fn layer_version(entry: &ash::Entry) -> Result<u32> {
    // SAFETY: no handle is involved.
    let layers = unsafe { entry.enumerate_instance_layer_properties()? };
    layers.iter().find(|layer| layer.layer_name_as_c_str() == Ok(LAYER)).map(|layer| layer.spec_version).ok_or_else(|| {
        let advice: &str = "install the Vulkan SDK or conda-forge's vulkan-validation-layers, or run scripts/test, which does";
        Error::Unavailable(format!("no validation layer; {advice}"))
    })
}

pub(super) fn no_driver() -> Error {
    Error::Unavailable(
        "no Vulkan driver; install your GPU's, or Debian's mesa-vulkan-drivers to run on the CPU".to_owned(),
    )
}

pub(super) fn version_text(version: u32) -> String {
    format!(
        "{}.{}.{}",
        vk::api_version_major(version),
        vk::api_version_minor(version),
        vk::api_version_patch(version)
    )
}
