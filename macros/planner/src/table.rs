//! Builds the tables of input types that a plan carries.

use async_graphql_parser::types::{BaseType, Type};
use async_graphql_value::ConstValue;

use crate::schema::{Field, Kind, Mask, Schema, TypeId};
use crate::{
    EnumValue, InputEnum, InputObject, InputScalar, InputType, Inputs, Member, Shape, scalars,
};

pub(crate) struct Table<'s> {
    schema: &'s Schema,
    /// What no tool accepts.
    mask: &'s Mask,
    open_scalars: &'s [TypeId],
    shapes: Vec<Option<Shape>>,
    /// Objects whose members are yet to be filled in. A queue, since inputs nest without limit.
    pending: Vec<(usize, TypeId)>,
    pub inputs: Inputs,
}

impl<'s> Table<'s> {
    pub fn new(schema: &'s Schema, mask: &'s Mask, open_scalars: &'s [TypeId]) -> Self {
        let shapes = vec![None; schema.types.len()];
        Self { schema, mask, open_scalars, shapes, pending: Vec::new(), inputs: Inputs::default() }
    }

    /// The member for an argument. All the types within its reach enter the tables.
    pub fn argument(&mut self, argument: &Field) -> Member {
        let member = self.member(argument);
        while let Some((index, id)) = self.pending.pop() {
            let mask = self.mask;
            let members = self.schema.types[id].fields.iter().filter(|member| mask.accepts(member));
            self.inputs.objects[index].members =
                members.map(|member| self.member(member)).collect();
        }
        member
    }

    /// Whether any tool takes this type.
    pub fn has(&self, id: TypeId) -> bool {
        self.shapes[id].is_some()
    }

    /// The place of an input member in the tables, if it has one.
    pub fn locate(&self, member: &Field) -> Option<(usize, String)> {
        match self.shapes[member.owner] {
            Some(Shape::Object(index)) if self.mask.accepts(member) => {
                Some((index, member.name.to_string()))
            }
            _ => None,
        }
    }

    fn member(&mut self, field: &Field) -> Member {
        Member {
            name: field.name.to_string(),
            description: field.description.clone(),
            ty: self.input_type(&field.ty, field.named),
            default: field.default.as_ref().map(|value| self.without_masked(value, field.named)),
            deprecated: field.deprecated,
        }
    }

    fn without_masked(&self, value: &ConstValue, id: TypeId) -> ConstValue {
        let ty = &self.schema.types[id];
        match value {
            ConstValue::List(items) => {
                ConstValue::List(items.iter().map(|item| self.without_masked(item, id)).collect())
            }
            ConstValue::Object(members) if ty.is_input_object() => {
                let kept = members.iter().filter_map(|(name, value)| {
                    let member = ty.field(name).filter(|member| self.mask.accepts(member))?;
                    Some((name.clone(), self.without_masked(value, member.named)))
                });
                ConstValue::Object(kept.collect())
            }
            _ => value.clone(),
        }
    }

    fn input_type(&mut self, ty: &Type, named: TypeId) -> InputType {
        let shape = match &ty.base {
            BaseType::List(item) => Shape::List(Box::new(self.input_type(item, named))),
            BaseType::Named(_) => self.shapes[named].clone().unwrap_or_else(|| self.enter(named)),
        };
        InputType { nullable: ty.nullable, shape }
    }

    fn enter(&mut self, id: TypeId) -> Shape {
        let ty = &self.schema.types[id];
        let (name, description) = (ty.name.to_string(), ty.description.clone());
        let Inputs { objects, enums, scalars } = &mut self.inputs;
        let shape = match (ty.kind, name.as_str()) {
            (Kind::Builtin, "Int") => Shape::Int,
            (Kind::Builtin, "Float") => Shape::Float,
            (Kind::Builtin, "Boolean") => Shape::Boolean,
            (Kind::Builtin, "ID") => Shape::Id,
            (Kind::Builtin, _) => Shape::String,
            (Kind::Input | Kind::OneOf, _) => {
                self.pending.push((objects.len(), id));
                let one_of = ty.kind == Kind::OneOf;
                objects.push(InputObject { name, description, one_of, members: Vec::new() });
                Shape::Object(objects.len() - 1)
            }
            (Kind::Enum, _) => {
                let values = ty.fields.iter().filter(|value| !self.mask.names(value));
                let values = values.map(|value| EnumValue {
                    name: value.name.to_string(),
                    description: value.description.clone(),
                    deprecated: value.deprecated,
                });
                enums.push(InputEnum { name, description, values: values.collect() });
                Shape::Enum(enums.len() - 1)
            }
            _ => {
                let marker = self.open_scalars.contains(&id).then(|| scalars::marker(&name));
                let text = marker.as_deref().or(scalars::known(ty).map(|known| known.input));
                let schema = text.and_then(|text| serde_json::from_str(text).ok());
                scalars.push(InputScalar { name, description, schema });
                Shape::Scalar(scalars.len() - 1)
            }
        };
        self.shapes[id] = Some(shape.clone());
        shape
    }
}
