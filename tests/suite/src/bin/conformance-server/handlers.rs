//! The handlers for the specs.

use std::fmt::Debug;

use toolspec::{Content, Context, Messages, SpecType, ToolError};

use crate::tools::*;

/// The suite reads neither of these past its type.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const WAV: &[u8] = b"RIFF\x04\0\0\0WAVE";

type Reply = Result<Content, ToolError>;

pub struct Handlers;

async fn ask<T: SpecType + Debug>(cx: &Context, key: &str, message: &str) -> Reply {
    Ok(format!("{:?}", cx.elicit::<T>(key, message).await?).into())
}

fn resource() -> Content {
    Content::resource("test://embedded-resource", "Embedded text.", "text/plain")
}

impl ConformanceTools for Handlers {
    async fn test_simple_text(&self, _: TestSimpleTextArgs, _: Context) -> Reply {
        Ok("Some text.".into())
    }

    async fn test_image_content(&self, _: TestImageContentArgs, _: Context) -> Reply {
        Ok(Content::image(PNG, "image/png"))
    }

    async fn test_audio_content(&self, _: TestAudioContentArgs, _: Context) -> Reply {
        Ok(Content::audio(WAV, "audio/wav"))
    }

    async fn test_embedded_resource(&self, _: TestEmbeddedResourceArgs, _: Context) -> Reply {
        Ok(resource())
    }

    async fn test_multiple_content_types(
        &self,
        _: TestMultipleContentTypesArgs,
        _: Context,
    ) -> Reply {
        Ok(Content::text("Some text.")
            .and(Content::image(PNG, "image/png"))
            .and(resource()))
    }

    async fn test_error_handling(&self, _: TestErrorHandlingArgs, _: Context) -> Reply {
        Err(ToolError::new("as_asked", "This tool always fails."))
    }

    async fn test_tool_with_progress(&self, _: TestToolWithProgressArgs, cx: Context) -> Reply {
        for done in [0.0, 50.0, 100.0] {
            cx.progress(done, 100.0).await;
            crate::host_tools::pause().await;
        }
        Ok("Done.".into())
    }

    async fn test_custom_header(&self, args: TestCustomHeaderArgs, _: Context) -> Reply {
        Ok(args.value.into())
    }

    async fn json_schema_2020_12_tool(&self, contact: Contact, _: Context) -> Reply {
        Ok(format!("{contact:?}").into())
    }

    async fn test_elicitation(&self, args: TestElicitationArgs, cx: Context) -> Reply {
        ask::<Account>(&cx, "account", &args.message).await
    }

    async fn test_elicitation_sep1034_defaults(
        &self,
        _: TestElicitationSep1034DefaultsArgs,
        cx: Context,
    ) -> Reply {
        ask::<Profile>(&cx, "profile", "Is this right?").await
    }

    async fn test_elicitation_sep1330_enums(
        &self,
        _: TestElicitationSep1330EnumsArgs,
        cx: Context,
    ) -> Reply {
        ask::<Choices>(&cx, "choices", "Choose.").await
    }

    async fn test_streaming_elicitation(
        &self,
        _: TestStreamingElicitationArgs,
        cx: Context,
    ) -> Reply {
        ask::<Name>(&cx, "user_name", "Your name?").await
    }

    async fn test_input_required_result_elicitation(
        &self,
        _: TestInputRequiredResultElicitationArgs,
        cx: Context,
    ) -> Reply {
        ask::<Name>(&cx, "user_name", "Your name?").await
    }

    async fn test_input_required_result_request_state(
        &self,
        _: TestInputRequiredResultRequestStateArgs,
        cx: Context,
    ) -> Reply {
        Ok(ask::<Confirmation>(&cx, "confirm", "Go on?")
            .await?
            .and("state-ok"))
    }

    async fn test_input_required_result_tampered_state(
        &self,
        _: TestInputRequiredResultTamperedStateArgs,
        cx: Context,
    ) -> Reply {
        ask::<Confirmation>(&cx, "confirm", "Go on?").await
    }

    async fn test_input_required_result_multi_round(
        &self,
        _: TestInputRequiredResultMultiRoundArgs,
        cx: Context,
    ) -> Reply {
        let name = ask::<Name>(&cx, "step1", "Your name?").await?;
        Ok(name.and(ask::<Color>(&cx, "step2", "Your colour?").await?))
    }

    async fn prompt_test_input_required_result_prompt(
        &self,
        _: TestInputRequiredResultPromptPromptArgs,
        cx: Context,
    ) -> Result<Messages, ToolError> {
        Ok(Messages::new().user(ask::<Topic>(&cx, "user_context", "What about?").await?))
    }
}
