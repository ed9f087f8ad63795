# The tools, prompts and resources that the official conformance suite asks for, under the names that it gives them.
toolspec: 1
server: { name: conformance, version: 1.0.0 }
lint: { missing-description: allow, missing-example: allow, missing-unit: allow, unused-type: allow }

types:
  Account:
    properties: { username: string, email: string }
  Name:
    properties: { name: string }
  Topic:
    properties: { context: string }
  Color:
    properties: { color: string }
  Confirmation:
    properties: { ok: boolean }
  Profile:
    properties:
      name: { type: string, default: John Doe }
      age: { type: integer, default: 30 }
      score: { type: number, default: 95.5 }
      status: { enum: [active, inactive, pending], default: active }
      verified: { type: boolean, default: true }
  Titled:
    oneOf: [{ const: value1, title: One }, { const: value2, title: Two }]
  Choices:
    properties:
      untitledSingle: { enum: [option1, option2] }
      titledSingle: Titled
      legacyEnum:
        type: string
        schema: { enum: [opt1, opt2], enumNames: [One, Two] }
      untitledMulti: { type: array, items: { enum: [option1, option2] } }
      titledMulti: { type: array, items: Titled }
  Contact:
    properties:
      name: { type: string, optional: true }
      address:
        optional: true
        schema:
          $ref: "#/$defs/address"
          $defs:
            address:
              $anchor: addressDef
              type: object
              properties: { street: { type: string }, city: { type: string } }
      contactMethod: { enum: [phone, email], optional: true }
      phone: { type: string, optional: true }
      email: { type: string, optional: true }
    schema:
      allOf: [{ anyOf: [{ required: [phone] }, { required: [email] }] }]
      if: { properties: { contactMethod: { const: phone } }, required: [contactMethod] }
      then: { required: [phone] }
      else: { required: [email] }

tools:
  test_simple_text: { description: Returns text. }
  test_image_content: { description: Returns an image. }
  test_audio_content: { description: Returns a sound. }
  test_embedded_resource: { description: Returns a resource. }
  test_multiple_content_types: { description: "Returns text, an image and a resource." }
  test_error_handling: { description: Fails. }
  test_tool_with_progress: { description: Reports its progress. }
  test_custom_header:
    description: Returns an argument that is mirrored in a header.
    input:
      value: { type: string, x-mcp-header: Value }
  json_schema_2020_12_tool:
    description: Has the keywords of JSON Schema 2020-12.
    lint: { root-combinator: allow }
    input: Contact
  test_elicitation:
    description: Asks for an account.
    input: { message: string }
  test_elicitation_sep1034_defaults: { description: Asks with a default in every field. }
  test_elicitation_sep1330_enums: { description: Asks with every kind of choice. }
  test_streaming_elicitation: { description: Asks for a name. }
  test_input_required_result_elicitation: { description: Asks for a name. }
  test_input_required_result_request_state: { description: Asks for confirmation. }
  test_input_required_result_tampered_state: { description: Asks for confirmation. }
  test_input_required_result_multi_round: { description: Asks two questions in turn. }

prompts:
  test_simple_prompt:
    description: Has one message.
    messages: [user: Say something.]
  test_prompt_with_arguments:
    description: Repeats its arguments.
    input:
      arg1: { type: string, examples: [test, tested] }
      arg2: string
    messages: [user: "First {arg1}, then {arg2}."]
  test_prompt_with_embedded_resource:
    description: Embeds a resource.
    input: { resourceUri: string }
    messages: [user: { resource: "{resourceUri}" }]
  test_prompt_with_image:
    description: Shows an image.
    messages: [user: { file: pixel.png }]
  test_input_required_result_prompt: { description: Asks the user. }

resources:
  static_text: { description: Text., uri: "test://static-text", text: Some text. }
  static_binary: { description: An image., uri: "test://static-binary", file: pixel.png }
  example: { description: Text to embed., uri: "test://example-resource", text: Embedded text. }
  watched: { description: Text to subscribe to., uri: "test://watched-resource", text: Watched text. }
  data:
    description: A template.
    uri: test://template/{id}/data
    input: { id: string }
    text: The data of {id}.
