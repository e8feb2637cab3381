/* Reads chat requests, one a line. Prints each as a proxy would pass it on, and then a reply. */
#include "chat.h"

#include <string.h>

/* It calls the first tool if there is one, and else says hello. */
static chat_choice answer(const chat_request *request, chat_call *call)
{
    chat_choice choice = {.message.role = ROLE_ASSISTANT};
    if (request->tool_count == 0) {
        choice.message.content = (jt_str){"Hello.", 6};
        return choice;
    }
    *call =
        (chat_call){.id = {"call_1", 6}, .function = {request->tools[0].function.name, {"{}", 2}}};
    choice.message.calls = call;
    choice.message.call_count = 1;
    choice.finish_reason = FINISH_TOOL_CALLS;
    return choice;
}

int main(void)
{
    jt_codec *requests = jt_codec_new(request_fields, NULL, NULL);
    jt_codec *replies = jt_codec_new(reply_fields, NULL, NULL);
    jt_decoder *decoder = jt_decoder_new_from_codec(requests, NULL, NULL);
    jt_writer *w = jt_writer_new_file(stdout, &(jt_write_options){.flags = JT_WRITE_LINES}, NULL);
    static char line[1 << 20];
    while (fgets(line, sizeof line, stdin)) {
        chat_request request = {0};
        jt_struct_error why;
        if (jt_decode_text(decoder, line, strlen(line), &request, &why) != JT_OK) {
            jt_write_string(w, why.message);
            continue;
        }
        chat_call call;
        chat_choice choice = answer(&request, &call);
        const chat_reply reply = {
            .id = {"chat-1", 6}, .model = request.model, .choices = &choice, .choice_count = 1};
        jt_codec_encode(requests, w, &request, NULL);
        jt_codec_encode(replies, w, &reply, NULL);
    }
    const jt_status written = jt_writer_finish(w, NULL);
    jt_writer_free(w);
    jt_decoder_free(decoder);
    jt_codec_free(requests);
    jt_codec_free(replies);
    return written == JT_OK ? 0 : 1;
}
