//! The JSON form of the reflection.

use serde_json::{Value, json};

use super::{Argument, Binding, EntryPoint, Passing, Reflection, SpecConstant, StageVariable};

impl Reflection {
    /// What `--reflect` writes. The keys are the names of the fields.
    pub fn to_json(&self) -> String {
        let entry_points = list(&self.entry_points, entry_point);
        format!("{:#}\n", json!({ "entry_points": entry_points, "capabilities": self.capabilities }))
    }
}

fn list<T>(items: &[T], item: fn(&T) -> Value) -> Value {
    items.iter().map(item).collect()
}

fn entry_point(entry: &EntryPoint) -> Value {
    let constant =
        |&SpecConstant { id, size, default }: &SpecConstant| json!({ "id": id, "size": size, "default": default });
    let variable = |StageVariable { name, location }: &StageVariable| json!({ "name": name, "location": location });
    json!({
        "name": entry.name,
        "model": entry.model,
        "workgroup_size": entry.workgroup_size,
        "workgroup_size_ids": entry.workgroup_size_ids,
        "arguments": list(&entry.arguments, argument),
        "bindings": list(&entry.bindings, binding),
        "push_constant_size": entry.push_constant_size,
        "push_constant_offsets": entry.push_constant_offsets,
        "spec_constants": list(&entry.spec_constants, constant),
        "inputs": list(&entry.inputs, variable),
        "outputs": list(&entry.outputs, variable),
        "features": entry.features,
        "extensions": entry.extensions,
    })
}

fn argument(Argument { name, passing }: &Argument) -> Value {
    match passing {
        Passing::Descriptor { set, binding } => {
            json!({ "name": name, "passing": "Descriptor", "set": set, "binding": binding })
        }
        Passing::PushConstant { offset, size } => {
            json!({ "name": name, "passing": "PushConstant", "offset": offset, "size": size })
        }
        Passing::Local { spec_id } => json!({ "name": name, "passing": "Local", "spec_id": spec_id }),
    }
}

fn binding(binding: &Binding) -> Value {
    let sampler = binding.sampler.map(|sampler| {
        json!({
            "address_mode": format!("{:?}", sampler.address_mode),
            "normalized_coordinates": sampler.normalized_coordinates,
            "linear": sampler.linear,
        })
    });
    json!({
        "name": binding.name,
        "set": binding.set,
        "binding": binding.binding,
        "kind": format!("{:?}", binding.kind),
        "count": binding.count,
        "writable": binding.writable,
        "sampler": sampler,
    })
}
