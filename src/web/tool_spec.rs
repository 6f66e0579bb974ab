//! Describes an MCP tool, with a schema derived from the types that its arguments are parsed into.
//!
//! Some clients refuse a schema that is not plain, so it holds no `$ref`, `format` or `default`.

use rmcp::model::{Tool, ToolAnnotations, object};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// One entry of `tools/list`.
pub struct ToolSpec {
    name: &'static str,
    description: &'static str,
    arguments: Map<String, Value>,
    required: Vec<Value>,
    hints: ToolAnnotations,
}

impl ToolSpec {
    /// Describes a tool that takes no arguments.
    pub fn new(name: &'static str, description: &'static str) -> Self {
        // Every hint is given, since a client takes a missing one at its worst and may then refuse
        // the call. No tool reaches beyond this arena.
        let hints = ToolAnnotations::new().read_only(false).idempotent(false).destructive(false);
        let hints = hints.open_world(false);
        Self { name, description, arguments: Map::new(), required: Vec::new(), hints }
    }

    /// Adds the fields of the struct `T` to the tool's arguments.
    pub fn takes<T: JsonSchema>(mut self) -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let mut schema = settings.into_generator().into_root_schema_for::<T>();
        if let Some(Value::Object(mut fields)) = schema.remove("properties") {
            fields.values_mut().for_each(make_plain);
            self.arguments.extend(fields);
        }
        if let Some(Value::Array(required)) = schema.remove("required") {
            self.required.extend(required);
        }
        self
    }

    /// Replaces the description of one argument, for this tool alone.
    pub fn describe(mut self, argument: &str, description: &str) -> Self {
        self.arguments[argument]["description"] = description.into();
        self
    }

    /// Lists the values that one argument may have.
    pub fn limit_to<'a>(mut self, argument: &str, values: impl Iterator<Item = &'a str>) -> Self {
        self.arguments[argument]["enum"] = values.collect();
        self
    }

    /// Tells clients that the tool changes nothing.
    pub fn read_only(self) -> Self {
        Self { hints: self.hints.read_only(true).idempotent(true), ..self }
    }

    /// Tells clients that the tool gives something up for good.
    pub fn destructive(self) -> Self {
        Self { hints: self.hints.destructive(true), ..self }
    }

    /// Gives each optional argument one type, for clients that refuse `["string", "null"]`.
    pub fn without_null_types(mut self) -> Self {
        for argument in self.arguments.values_mut() {
            let mut types = argument["type"].as_array().into_iter().flatten();
            if let Some(only_type) = types.find(|name| *name != "null").cloned() {
                argument["type"] = only_type;
            }
        }
        self
    }
}

/// Removes the keywords that only describe the Rust type, from an argument and from its items.
fn make_plain(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.remove("format");
    schema.remove("default");
    if let Some(items) = schema.get_mut("items") {
        make_plain(items);
    }
}

impl From<ToolSpec> for Tool {
    fn from(spec: ToolSpec) -> Self {
        let schema =
            json!({"type": "object", "properties": spec.arguments, "required": spec.required});
        Self::new(spec.name, spec.description, object(schema)).annotate(spec.hints)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Arguments {
        /// Which way.
        side: Side,
        seats: Option<Vec<i64>>,
    }

    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    enum Side {
        Left,
        Right,
    }

    #[test]
    fn a_schema_is_inline_and_plain() {
        let spec = || ToolSpec::new("turn", "Turns.").takes::<Arguments>();
        let schema = |spec| Tool::from(spec).schema_as_json_value();
        let mut expected = json!({"type": "object", "required": ["side"], "properties": {
            "side": {"type": "string", "enum": ["Left", "Right"], "description": "Which way."},
            "seats": {"type": ["array", "null"], "items": {"type": "integer"}},
        }});
        assert_eq!(schema(spec()), expected);
        expected["properties"]["seats"]["type"] = "array".into();
        assert_eq!(schema(spec().without_null_types()), expected);
    }
}
