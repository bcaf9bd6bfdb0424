//! What a module needs of its host, as items of the form `host KIND(OPERANDS)`.

use crate::base::Loc;
use crate::ir::{Host, HostVariable, Implicit, Operand, PrintfString, TrapSite};

pub(super) fn items(host: &Host) -> Vec<(&'static str, Vec<Operand>)> {
    use Operand::Lit;
    let constant = |&(id, value): &(u32, Implicit)| match value {
        Implicit::WorkDim => ("work_dim", vec![Lit(id)]),
        Implicit::GlobalOffset { axis } => ("global_offset", vec![Lit(id), Lit(axis)]),
        Implicit::IsNull { argument } => ("is_null", vec![Lit(id), Lit(argument)]),
        Implicit::ChannelOrder { argument } => ("channel_order", vec![Lit(id), Lit(argument)]),
        Implicit::ChannelType { argument } => ("channel_type", vec![Lit(id), Lit(argument)]),
        Implicit::SamplerFlags { argument } => ("sampler_flags", vec![Lit(id), Lit(argument)]),
        Implicit::HighWord { id: low } => ("high_word", vec![Lit(id), Lit(low)]),
    };
    let mut items: Vec<_> = host.constants.iter().map(constant).collect();
    items.extend(host.set.map(|set| ("set", vec![Lit(set)])));
    items.extend(host.variables.iter().map(|it| ("variable", vec![it.name.into(), Lit(it.size), it.data.into()])));
    for PrintfString { text, arguments } in &host.strings {
        items
            .push(("string", [Operand::Str(*text)].into_iter().chain(arguments.iter().map(|&ty| ty.into())).collect()));
    }
    let line = |site: &TrapSite| site.line.map_or(vec![], |(file, line)| vec![file.into(), Lit(line)]);
    items.extend(host.traps.iter().map(|site| ("trap", line(site))));
    items.extend(host.reporting.iter().map(|&func| ("reporting", vec![func.into()])));
    items
}

/// `None` if there is no such item.
pub(super) fn add(host: &mut Host, kind: &str, operands: &[Operand], loc: Loc) -> Option<()> {
    use Operand::{Func, Lit, Str};
    match (kind, operands) {
        ("work_dim", &[Lit(id)]) => host.constants.push((id, Implicit::WorkDim)),
        ("global_offset", &[Lit(id), Lit(axis @ 0..3)]) => host.constants.push((id, Implicit::GlobalOffset { axis })),
        ("is_null", &[Lit(id), Lit(argument)]) => host.constants.push((id, Implicit::IsNull { argument })),
        ("channel_order", &[Lit(id), Lit(argument)]) => host.constants.push((id, Implicit::ChannelOrder { argument })),
        ("channel_type", &[Lit(id), Lit(argument)]) => host.constants.push((id, Implicit::ChannelType { argument })),
        ("high_word", &[Lit(id), Lit(low)]) => host.constants.push((id, Implicit::HighWord { id: low })),
        ("sampler_flags", &[Lit(id), Lit(argument)]) => host.constants.push((id, Implicit::SamplerFlags { argument })),
        ("set", &[Lit(set)]) => host.set = Some(set),
        ("variable", &[Str(name), Lit(size), Str(data)]) => host.variables.push(HostVariable { name, size, data }),
        ("string", &[Str(text), ref types @ ..]) => {
            let arguments = types.iter().map(|ty| ty.as_type()).collect::<Option<_>>()?;
            host.strings.push(PrintfString { text, arguments });
        }
        ("trap", []) => host.traps.push(TrapSite { loc, line: None }),
        ("trap", &[Str(file), Lit(line)]) => host.traps.push(TrapSite { loc, line: Some((file, line)) }),
        ("reporting", &[Func(func)]) => host.reporting.push(func),
        _ => return None,
    }
    Some(())
}
