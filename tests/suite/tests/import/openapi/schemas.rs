//! What OpenAPI's schemas say beyond JSON Schema, and the named types that they become.

use serde_json::json;

use super::setup::Api;

/// A document with these schemas, whose tool `put` takes a `Root` as `value`, and `get` answers one.
fn with_schemas(schemas: &str, flags: &[&str]) -> Api {
    let document = format!(
        "paths:
  /a:
    put:
      operationId: put
      requestBody:
        content: {{ application/json: {{ schema: {{ properties: {{ value: {{ $ref: '#/components/schemas/Root' }} }} }} }} }}
    get:
      operationId: get
      responses: {{ 200: {{ content: {{ application/json: {{ schema: {{ $ref: '#/components/schemas/Root' }} }} }} }} }}
components:
  schemas:{}",
        schemas.replace("@", "#/components/schemas/")
    );
    Api::with_flags(&document, flags)
}

#[test]
fn nullable_allows_null_beside_any_keyword() {
    let api = with_schemas(
        "
    Root:
      properties:
        plain: { type: string, nullable: true }
        listed: { type: string, enum: [a], nullable: true }
        wrapped: { nullable: true, allOf: [$ref: '@Name'] }
        beside: { nullable: true, $ref: '@Name' }
        member: { anyOf: [$ref: '@Name', nullable: true] }
        old: { type: integer, x-nullable: true }
        never: { $ref: '@Name' }
    Name: { type: string }",
        &[],
    );
    let nulls = json!({ "plain": null, "listed": null, "wrapped": null, "beside": null, "member": null, "old": null });
    assert_eq!(
        api.request("put", json!({ "value": nulls })).json()["value"],
        nulls
    );
    for wrong in [
        json!({ "never": null }),
        json!({ "listed": "b" }),
        json!({ "member": 1 }),
    ] {
        assert!(!api.accepts("put", json!({ "value": wrong })), "{wrong}");
    }
}

#[test]
fn a_recursive_schema_is_a_recursive_type() {
    let api = with_schemas(
        "
    Root: { required: [name], properties: { name: { type: string }, owner: { $ref: '@Owner' } } }
    Owner: { properties: { roots: { type: array, items: { $ref: '@Root' } } } }",
        &[],
    );
    let tree = |name| json!({ "name": "a", "owner": { "roots": [{ "name": "b", "owner": { "roots": [{ "name": name }] } }] } });
    assert!(api.accepts("put", json!({ "value": tree(json!("c")) })));
    assert!(!api.accepts("put", json!({ "value": tree(json!(1)) })));
    assert_eq!(api.output("get", tree(json!("c"))), tree(json!("c")));
    assert_eq!(
        api.names("types"),
        ["Owner", "OwnerInput", "Root", "RootInput"]
    );
}

#[test]
fn each_side_has_its_own_fields_and_a_type_is_written_twice_only_if_they_differ() {
    let api = with_schemas(
        "
    Root:
      allOf:
        - required: [id, secret]
        - properties:
            id: { $ref: '@Id' }
            secret: { type: string, writeOnly: true }
            size: { $ref: '@Size' }
    Id: { type: integer, readOnly: true }
    Size: { properties: { width: { type: integer } } }",
        &["--strict-outputs"],
    );
    assert_eq!(api.names("types"), ["Id", "Root", "RootInput", "Size"]);
    assert!(api.accepts("put", json!({ "value": { "secret": "s" } })));
    assert!(!api.accepts("put", json!({ "value": { "secret": "s", "id": 1 } })));
    assert_eq!(
        api.output("get", json!({ "id": 1, "secret": "s" })),
        json!({ "id": 1 })
    );
}

const SUBTYPES: &str = "
    Cat: { allOf: [$ref: '@BASE', properties: { lives: { type: integer } }] }
    Dog: { allOf: [$ref: '@BASE', properties: { friend: { $ref: '@Root' } }] }";

#[test]
fn a_discriminator_gives_a_tagged_union_wherever_it_stands() {
    let base = "required: [kind], properties: { kind: { type: string }, name: { type: string } }";
    let members = "oneOf: [$ref: '@Cat', $ref: '@Dog']";
    let tag = "discriminator: { propertyName: kind }";
    let mapping = "discriminator: { propertyName: kind, mapping: { c: '@Cat', d: Dog } }";
    let listed =
        "required: [kind], properties: { kind: { enum: [cat, dog] }, name: { type: string } }";
    for (root, pet, cat, dog) in [
        (format!("{base}, {tag}"), None, "Cat", "Dog"),
        (format!("{base}, discriminator: kind"), None, "Cat", "Dog"),
        (format!("{base}, {mapping}"), None, "c", "d"),
        (format!("{listed}, {tag}"), None, "cat", "dog"),
        (format!("{base}, {members}, {mapping}"), None, "c", "d"),
        (
            format!("{members}, {mapping}"),
            Some(base.to_owned()),
            "c",
            "d",
        ),
        (
            members.to_owned(),
            Some(format!("{base}, {tag}")),
            "Cat",
            "Dog",
        ),
    ] {
        let subtypes = SUBTYPES.replace("BASE", if pet.is_some() { "Pet" } else { "Root" });
        let pet = pet.unwrap_or_default();
        let api = with_schemas(
            &format!("\n    Root: {{ {root} }}\n    Pet: {{ {pet} }}{subtypes}"),
            &[],
        );
        assert_eq!(api.ran.stderr, "", "{root}");
        let value = json!({ "kind": dog, "name": "Rex", "friend": { "kind": cat, "lives": 9 } });
        assert!(api.accepts("put", json!({ "value": value })), "{root}");
        for wrong in [
            json!({ "kind": dog, "lives": 9 }),
            json!({ "kind": "fish" }),
            json!({ "lives": 9 }),
        ] {
            assert!(
                !api.accepts("put", json!({ "value": wrong })),
                "{root}: {wrong}"
            );
        }
        assert_eq!(api.output("get", value.clone()), value, "{root}");
        assert_eq!(
            api.output("get", json!({ "kind": dog, "lives": 9 })),
            json!({ "kind": dog }),
            "{root}"
        );
        assert!(
            api.output("get", json!({ "kind": "fish" })).is_null(),
            "{root}"
        );
    }
}

#[test]
fn a_list_among_tagged_members_needs_no_tag() {
    let api = with_schemas(
        "
    Root: { oneOf: [$ref: '@File', $ref: '@Folder'], discriminator: { propertyName: type } }
    File: { properties: { type: { type: string } } }
    Folder: { type: array, items: { type: string } }",
        &[],
    );
    for answer in [json!(["a"]), json!({ "type": "File" })] {
        assert_eq!(
            api.output("get", answer.clone()),
            json!({ "value": answer })
        );
    }
}

#[test]
fn keywords_beside_a_reference_count_from_3_1_on() {
    for (version, counts) in [("3.0.3", false), ("3.1.0", true)] {
        let api = Api::import(&format!(
            "openapi: {version}
paths:
  /a: {{ get: {{ parameters: [{{ name: n, in: query, schema: {{ $ref: '#/components/schemas/N', maximum: 5 }} }}] }} }}
components: {{ schemas: {{ N: {{ type: integer }} }} }}"
        ));
        assert_eq!(api.accepts("get_a", json!({ "n": 6 })), !counts);
    }
}

#[test]
fn mistakes_with_a_plain_intent_are_read_as_meant() {
    let api = with_schemas(
        "
    Root:
      properties:
        $ref: '@Base/properties'
        name: { type: string, required: true }
        size: { $ref: '#/definitions/Size' }
    Base: { properties: { id: { type: integer } } }
    Size: { type: int, minimum: 0, exclusiveMinimum: true }",
        &[],
    );
    assert!(api.accepts(
        "put",
        json!({ "value": { "id": 1, "name": "a", "size": 1 } })
    ));
    for wrong in [
        json!({}),
        json!({ "name": "a", "id": "1" }),
        json!({ "name": "a", "size": 0 }),
    ] {
        assert!(!api.accepts("put", json!({ "value": wrong })), "{wrong}");
    }
    api.assert_warns(&[
        "components.schemas.Root.properties.size",
        "#/components/schemas/Size",
    ]);
}

#[test]
fn a_base_that_limits_other_keys_allows_the_fields_that_are_added_to_it() {
    for others in ["false", "{ type: object }"] {
        let base = format!("{{ properties: {{ id: {{}} }}, additionalProperties: {others} }}");
        let root = "{ allOf: [$ref: '@Base'], properties: { name: { type: string } } }";
        let api = with_schemas(&format!(" {{ Root: {root}, Base: {base} }}"), &[]);
        assert!(api.accepts("put", json!({ "value": { "id": 1, "name": "a" } })));
        assert!(!api.accepts("put", json!({ "value": { "other": 1 } })));
    }
}
