//! A buffer and its memory.

use ash::vk;
use gpu_allocator::{MemoryLocation, vulkan::AllocationScheme};

use super::{Context, memory::Memory};
use crate::{
    Error, Result,
    sync::{Handle, Resource},
};

/// A buffer and its memory.
pub struct Buffer {
    context: Context,
    name: String,
    handle: vk::Buffer,
    size: u64,
    memory: Option<Memory>,
}

impl Buffer {
    /// A buffer of `size` bytes, mapped unless `location` is `GpuOnly`. gpu-allocator maps only
    /// coherent memory, so nothing needs flushing or invalidating.
    pub fn new(
        context: &Context,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        if size == 0 {
            return Err(Error::Zero("a buffer's size"));
        }
        if usage.contains(vk::BufferUsageFlags::STORAGE_BUFFER) {
            let limit: u32 = context.properties().limits.max_storage_buffer_range;
            Error::check_limit(format_args!("bytes in one storage buffer for the {name}"), size, limit)?;
        }
        context.check_allocation(name, size)?;
        let device = context.device();
        // SAFETY: the size is within the device's limits.
        let handle =
            unsafe { device.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)? };
        let mut buffer = Self { context: context.clone(), name: name.to_owned(), handle, size, memory: None };
        context.name(handle, name);
        // SAFETY: the buffer was just created.
        let requirements = unsafe { device.get_buffer_memory_requirements(handle) };
        let memory =
            Memory::new(context, name, requirements, location, AllocationScheme::DedicatedBuffer(handle))?;
        let allocation = &buffer.memory.insert(memory).allocation;
        // SAFETY: the allocation meets the buffer's requirements and lives as long as it does.
        unsafe { device.bind_buffer_memory(handle, allocation.memory(), allocation.offset())? };
        Ok(buffer)
    }

    /// A mapped buffer that holds `bytes`. The next submission makes them visible to the device.
    pub fn with_bytes(
        context: &Context,
        name: &str,
        usage: vk::BufferUsageFlags,
        bytes: &[u8],
    ) -> Result<Self> {
        let mut buffer = Self::new(context, name, bytes.len() as u64, usage, MemoryLocation::CpuToGpu)?;
        buffer.mapped_mut().copy_from_slice(bytes);
        Ok(buffer)
    }

    /// The Vulkan handle.
    pub fn handle(&self) -> vk::Buffer {
        self.handle
    }

    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The buffer, for a barrier.
    pub fn resource(&self) -> Resource<'_> {
        // SAFETY: the handle is this buffer's own.
        unsafe { Resource::from_raw(&self.name, Handle::Buffer(self.handle)) }
    }

    /// The contents, or nothing if the buffer is not mapped. Wait for the GPU's writes first.
    pub fn mapped(&self) -> &[u8] {
        let bytes = self.memory.as_ref().and_then(|memory| memory.allocation.mapped_slice());
        bytes.map_or(&[], |bytes| &bytes[..self.size as usize])
    }

    /// As [`mapped`](Self::mapped), for writing. Wait for the GPU's reads first.
    pub fn mapped_mut(&mut self) -> &mut [u8] {
        let bytes = self.memory.as_mut().and_then(|memory| memory.allocation.mapped_slice_mut());
        bytes.map_or(&mut [], |bytes| &mut bytes[..self.size as usize])
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: whoever recorded with the buffer promised to keep it until the GPU had finished.
        unsafe { self.context.device().destroy_buffer(self.handle, None) };
    }
}
