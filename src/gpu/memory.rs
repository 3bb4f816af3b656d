//! Allocations from the host's allocator, refused early if they cannot fit.

use std::sync::{
    PoisonError,
    atomic::{AtomicU64, Ordering},
};

use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
};

use super::Context;
use crate::{Error, Result};

const MIB: u64 = 1 << 20;

/// What the device has, and how much of it this context holds.
pub(super) struct Budget {
    heap: u64,
    largest_allocation: u64,
    used: AtomicU64,
    peak: AtomicU64,
}

impl Budget {
    /// # Safety
    /// `physical_device` belongs to `instance`.
    pub(super) unsafe fn of(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Self {
        let mut limits = vk::PhysicalDeviceMaintenance3Properties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        // SAFETY: the caller vouches for the handle.
        let memory = unsafe {
            instance.get_physical_device_properties2(physical_device, &mut properties);
            instance.get_physical_device_memory_properties(physical_device)
        };
        let local = |heap: &&vk::MemoryHeap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL);
        let heap: u64 =
            memory.memory_heaps_as_slice().iter().filter(local).map(|heap| heap.size).max().unwrap_or(0);
        let largest_allocation: u64 = limits.max_memory_allocation_size.min(heap);
        Self { heap, largest_allocation, used: AtomicU64::new(0), peak: AtomicU64::new(0) }
    }
}

impl Context {
    /// The size in bytes of the device's own memory.
    pub fn memory_size(&self) -> u64 {
        self.budget().heap
    }

    /// The most bytes that one image or buffer can have.
    pub fn largest_allocation(&self) -> u64 {
        self.budget().largest_allocation
    }

    /// The bytes of device memory that this context's resources hold now.
    pub fn memory_used(&self) -> u64 {
        self.budget().used.load(Ordering::Relaxed)
    }

    /// The most that [`memory_used`](Self::memory_used) has been.
    pub fn memory_peak(&self) -> u64 {
        self.budget().peak.load(Ordering::Relaxed)
    }

    /// Refuses an allocation that is larger than the device allows.
    pub(crate) fn check_allocation(&self, name: &str, bytes: u64) -> Result<()> {
        let what = format_args!("MiB in one allocation for the {name}");
        Error::check_limit(what, bytes.div_ceil(MIB), self.largest_allocation() / MIB)
    }

    /// Refuses a total that is larger than the device's memory.
    pub(crate) fn check_memory(&self, name: &str, total: u64) -> Result<()> {
        let what = format_args!("MiB of device memory with the {name}");
        Error::check_limit(what, total.div_ceil(MIB), self.memory_size() / MIB)
    }
}

/// An allocation that is returned when dropped.
pub(super) struct Memory {
    context: Context,
    pub(super) allocation: Allocation,
    counted: u64,
}

impl Memory {
    /// `dedicated` is used for large resources, so that freeing one returns its memory to the driver.
    pub(super) fn new(
        context: &Context,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        dedicated: AllocationScheme,
    ) -> Result<Self> {
        let counted: u64 = if location == MemoryLocation::GpuOnly { requirements.size } else { 0 };
        context.check_allocation(name, requirements.size)?;
        context.check_memory(name, context.memory_used() + counted)?;
        let desc = AllocationCreateDesc {
            name,
            requirements,
            location,
            linear: matches!(dedicated, AllocationScheme::DedicatedBuffer(_)),
            allocation_scheme: if requirements.size >= 8 * MIB {
                dedicated
            } else {
                AllocationScheme::GpuAllocatorManaged
            },
        };
        let allocation =
            context.allocator().lock().unwrap_or_else(PoisonError::into_inner).allocate(&desc)?;
        if allocation.is_dedicated() {
            // SAFETY: the handle is only named.
            context.name(unsafe { allocation.memory() }, name);
        }
        let budget: &Budget = context.budget();
        budget.peak.fetch_max(budget.used.fetch_add(counted, Ordering::Relaxed) + counted, Ordering::Relaxed);
        Ok(Self { context: context.clone(), allocation, counted })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.context.budget().used.fetch_sub(self.counted, Ordering::Relaxed);
        let mut allocator = self.context.allocator().lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = allocator.free(std::mem::take(&mut self.allocation)) {
            log::error!("cannot free GPU memory: {error}");
        }
    }
}
