//! Between [`Data`] and the types in the library's signatures.

use std::hash::{DefaultHasher, Hash, Hasher};

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::{PyErr, PyResult};
use spvisel::builder::{Argument, Function, Operand, Type, Value};

use crate::data::Data;

/// Those of one call.
pub struct Arguments<'a> {
    pub callee: &'a str,
    pub values: &'a [Data],
}

impl<'a> Arguments<'a> {
    pub fn get<T: FromData<'a>>(&self, index: usize, name: &str) -> PyResult<T> {
        T::from_data(self.values.get(index).unwrap_or(&Data::None))
            .map_err(|mismatch| mismatch.error(self.callee, name))
    }

    pub fn unknown(&self) -> PyErr {
        PyTypeError::new_err(format!("there is no `{}`", self.callee))
    }
}

pub struct Mismatch {
    wanted: String,
    given: String,
    is_overflow: bool,
}

impl Mismatch {
    pub fn new(wanted: impl Into<String>, given: &Data) -> Mismatch {
        Mismatch { wanted: wanted.into(), given: given.describe(), is_overflow: false }
    }

    fn overflow(wanted: impl Into<String>, given: &Data) -> Mismatch {
        Mismatch { is_overflow: true, ..Mismatch::new(wanted, given) }
    }

    fn error(self, callee: &str, name: &str) -> PyErr {
        let message = format!("`{callee}` needs {} for `{name}`, not {}", self.wanted, self.given);
        if self.is_overflow { PyOverflowError::new_err(message) } else { PyTypeError::new_err(message) }
    }
}

pub trait FromData<'a>: Sized {
    fn from_data(data: &'a Data) -> Result<Self, Mismatch>;
}

pub trait ToData {
    fn to_data(&self) -> Data;
}

pub fn hash(object: &impl Hash) -> Data {
    let mut hasher = DefaultHasher::new();
    object.hash(&mut hasher);
    hasher.finish().to_data()
}

macro_rules! handle {
    ($name:ident) => {
        impl FromData<'_> for $name {
            fn from_data(data: &Data) -> Result<$name, Mismatch> {
                let object = if let Data::Handle(handle) = data { handle.get::<$name>() } else { None };
                object.cloned().ok_or_else(|| Mismatch::new(concat!("a `", stringify!($name), "`"), data))
            }
        }

        impl ToData for $name {
            fn to_data(&self) -> Data {
                Data::Handle(Handle::new(self.clone(), stringify!($name)))
            }
        }
    };
}

macro_rules! plain_enum {
    ($name:ident: $($variant:ident)*) => {
        impl FromData<'_> for $name {
            fn from_data(data: &Data) -> Result<$name, Mismatch> {
                let member = if let Data::Member(class, value) = data { Some((&**class, &**value)) } else { None };
                match member {
                    $(Some((stringify!($name), stringify!($variant))) => Ok($name::$variant),)*
                    _ => Err(Mismatch::new(concat!("a `", stringify!($name), "`"), data)),
                }
            }
        }

        impl ToData for $name {
            fn to_data(&self) -> Data {
                format!("{self:?}").to_data()
            }
        }
    };
}

pub(crate) use {handle, plain_enum};

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl FromData<'_> for $ty {
            fn from_data(data: &Data) -> Result<$ty, Mismatch> {
                let &Data::Integer(number, _) = data else { return Err(Mismatch::new("an int", data)) };
                let range = |_| Mismatch::overflow(format!("an int from {} to {}", <$ty>::MIN, <$ty>::MAX), data);
                number.try_into().map_err(range)
            }
        }

        impl ToData for $ty {
            fn to_data(&self) -> Data {
                Data::Integer(*self as i128, None)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64);

macro_rules! floats {
    ($($ty:ty)*) => {$(
        impl FromData<'_> for $ty {
            fn from_data(data: &Data) -> Result<$ty, Mismatch> {
                match *data {
                    Data::Integer(number, _) => Ok(number as $ty),
                    Data::Float(number, _) => Ok(number as $ty),
                    _ => Err(Mismatch::new("a float", data)),
                }
            }
        }

        impl ToData for $ty {
            fn to_data(&self) -> Data {
                Data::Float((*self).into(), None)
            }
        }
    )*};
}

floats!(f32 f64);

macro_rules! tuples {
    ($($count:literal: $($member:ident $item:ident)*;)*) => {$(
        impl<'a, $($member: FromData<'a>),*> FromData<'a> for ($($member,)*) {
            fn from_data(data: &'a Data) -> Result<Self, Mismatch> {
                let [$($item),*] = items::<$count>(data)?;
                Ok(($($member::from_data($item)?,)*))
            }
        }

        impl<$($member: ToData),*> ToData for ($($member,)*) {
            fn to_data(&self) -> Data {
                let ($($item,)*) = self;
                Data::List(vec![$($item.to_data()),*])
            }
        }
    )*};
}

tuples! {
    2: A a B b;
    3: A a B b C c;
}

fn items<const N: usize>(data: &Data) -> Result<&[Data; N], Mismatch> {
    let items = if let Data::List(items) = data { items.as_array() } else { None };
    items.ok_or_else(|| Mismatch::new(format!("a sequence of {N}"), data))
}

impl FromData<'_> for bool {
    fn from_data(data: &Data) -> Result<bool, Mismatch> {
        if let &Data::Bool(bit) = data { Ok(bit) } else { Err(Mismatch::new("a bool", data)) }
    }
}

impl<'a> FromData<'a> for &'a str {
    fn from_data(data: &'a Data) -> Result<&'a str, Mismatch> {
        if let Data::Text(text) = data { Ok(text) } else { Err(Mismatch::new("a str", data)) }
    }
}

impl FromData<'_> for Operand {
    fn from_data(data: &Data) -> Result<Operand, Mismatch> {
        match *data {
            Data::Bool(bit) => Ok(bit.into()),
            Data::Integer(number, bytes) => {
                let typed = match bytes {
                    Some(4) => i32::try_from(number).map(Operand::from).or(u32::try_from(number).map(Into::into)).ok(),
                    Some(8) => i64::try_from(number).map(Operand::from).or(u64::try_from(number).map(Into::into)).ok(),
                    _ => Operand::untyped(number),
                };
                typed.ok_or_else(|| Mismatch::overflow("an int of up to 64 bits", data))
            }
            Data::Float(number, Some(4)) => Ok((number as f32).into()),
            Data::Float(number, _) => Ok(number.into()),
            _ => Value::from_data(data).map(Into::into).map_err(|_| Mismatch::new("a `Value` or a number", data)),
        }
    }
}

impl<'a> FromData<'a> for Argument<'a> {
    fn from_data(data: &'a Data) -> Result<Argument<'a>, Mismatch> {
        match data {
            Data::Text(text) => Ok(text.as_str().into()),
            Data::Handle(handle) if let Some(&ty) = handle.get::<Type>() => Ok(ty.into()),
            Data::Handle(handle) if let Some(&function) = handle.get::<Function>() => Ok(function.into()),
            Data::Integer(..) => Operand::from_data(data).map(Into::into),
            _ => (Operand::from_data(data).map(Into::into))
                .map_err(|_| Mismatch::new("a `Value`, a number, a `Type`, a `Function` or a str", data)),
        }
    }
}

impl<'a, T: FromData<'a>> FromData<'a> for Vec<T> {
    fn from_data(data: &'a Data) -> Result<Vec<T>, Mismatch> {
        let Data::List(items) = data else { return Err(Mismatch::new("a sequence", data)) };
        items.iter().map(T::from_data).collect()
    }
}

impl<'a, T: FromData<'a>, const N: usize> FromData<'a> for [T; N] {
    fn from_data(data: &'a Data) -> Result<[T; N], Mismatch> {
        Vec::from_data(data)?.try_into().map_err(|_| Mismatch::new(format!("a sequence of {N}"), data))
    }
}

impl<'a, T: FromData<'a>> FromData<'a> for Option<T> {
    fn from_data(data: &'a Data) -> Result<Option<T>, Mismatch> {
        if let Data::None = data { Ok(None) } else { T::from_data(data).map(Some) }
    }
}

impl ToData for () {
    fn to_data(&self) -> Data {
        Data::None
    }
}

impl ToData for bool {
    fn to_data(&self) -> Data {
        Data::Bool(*self)
    }
}

impl ToData for str {
    fn to_data(&self) -> Data {
        Data::Text(self.to_owned())
    }
}

impl ToData for String {
    fn to_data(&self) -> Data {
        Data::Text(self.clone())
    }
}

impl<T: ToData + ?Sized> ToData for &T {
    fn to_data(&self) -> Data {
        T::to_data(self)
    }
}

impl<T: ToData + ?Sized> ToData for Box<T> {
    fn to_data(&self) -> Data {
        T::to_data(self)
    }
}

impl<T: ToData> ToData for [T] {
    fn to_data(&self) -> Data {
        Data::List(self.iter().map(T::to_data).collect())
    }
}

impl<T: ToData> ToData for Vec<T> {
    fn to_data(&self) -> Data {
        self[..].to_data()
    }
}

impl<T: ToData, const N: usize> ToData for [T; N] {
    fn to_data(&self) -> Data {
        self[..].to_data()
    }
}

impl<T: ToData> ToData for Option<T> {
    fn to_data(&self) -> Data {
        self.as_ref().map_or(Data::None, T::to_data)
    }
}
