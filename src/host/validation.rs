//! What the validation layer says.

use std::{
    ffi::{CStr, c_void},
    sync::{Arc, Mutex, PoisonError},
};

use ash::vk;

/// Collects the layer's warnings and errors. Clones share them.
///
/// Leaks are reported when the device is destroyed, so look once more after dropping it.
#[derive(Clone, Debug, Default)]
pub struct Validation(Arc<Mutex<Vec<Message>>>);

/// One warning or error of the layer's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// A VUID, or a name such as `SYNC-HAZARD-WRITE-AFTER-READ`.
    pub id: String,
    /// The report.
    pub text: String,
}

impl Validation {
    /// The messages so far, which are then forgotten.
    pub fn take(&self) -> Vec<Message> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A messenger that reports here. It must be destroyed before the last clone is dropped.
    pub(super) fn messenger_info(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(collect))
            .user_data(Arc::as_ptr(&self.0).cast_mut().cast())
    }
}

impl Message {
    /// Whether synchronization validation found two accesses that nothing orders.
    pub fn is_hazard(&self) -> bool {
        self.id.starts_with("SYNC-HAZARD")
    }
}

impl std::fmt::Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}] {}", self.id, self.text.trim_end())
    }
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `messenger_info` gave it.
    let (id, text, messages) = unsafe {
        (
            (*data).message_id_name_as_c_str(),
            (*data).message_as_c_str(),
            &*messages.cast::<Mutex<Vec<Message>>>(),
        )
    };
    let owned = |text: Option<&CStr>| -> String { text.unwrap_or_default().to_string_lossy().into_owned() };
    let message = Message { id: owned(id), text: owned(text) };
    // With NVIDIA's driver installed, a layer above validation looks this function up on every device.
    // Neither this crate nor ash does.
    let foreign: bool = message.id == "WARNING-vkGetDeviceProcAddr-device"
        && message.text.contains("vkGetPhysicalDeviceVideoEncodeQualityLevelPropertiesKHR");
    if !foreign {
        messages.lock().unwrap_or_else(PoisonError::into_inner).push(message);
    }
    vk::FALSE
}
