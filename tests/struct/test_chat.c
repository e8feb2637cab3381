/* Each rule of the chat example's request and reply. */
#include "struct/rules.h"

#include "../../examples/chat.h"

static const test_table request = {request_fields, sizeof(chat_request), true};

Test(chat, messages)
{
    static const rule rules[] = {
        {"{'role':'system','content':'a'},{'role':'user','content':'b','name':'Ann'}", NULL},
        {"{'role':'user','content':[{'type':'text','text':'a'},{'type':'image_url','image_url':{'"
         "url':'u','detail':'low'}}]}",
         NULL},
        {"{'role':'user','content':[{'type':'hologram','depth':[1,{}],'text':7}]}", NULL},
        {"{'role':'assistant'},{'role':'assistant','content':null},{'role':'assistant','content':'"
         "a'}",
         NULL},
        {"{'role':'assistant','tool_calls':[{'id':'1','type':'function','function':{'name':'f','"
         "arguments':'{}'}}]},"
         "{'role':'tool','content':'7','tool_call_id':'1'}",
         NULL},
        {"", "/messages: expected an array of at least 1 element, found an array of 0"},
        {"null", "/messages/0: expected an object, found null"},
        {"{'role':'robot'}", "/messages/0/role: expected one of 'developer', 'system', 'user', "
                             "'assistant', 'tool', found 'robot'"},
        {"{'role':'user'}",
         "/messages/0/content: missing: expected a string, or an array of at least 1 element"},
        {"{'role':'user','content':null}",
         "/messages/0/content: expected a string, or an array of at least 1 element, found null"},
        {"{'role':'assistant','content':7}",
         "/messages/0/content: expected a string, or an array of at least 1 element, found 7"},
        {"{'role':'user','content':[]}",
         "/messages/0/content: expected an array of at least 1 element, found an array of 0"},
        {"{'role':'user','content':['a']}",
         "/messages/0/content/0: expected an object, found a string"},
        {"{'role':'user','content':[{'type':'text'}]}",
         "/messages/0/content/0/text: missing: expected a string"},
        {"{'role':'user','content':[{'type':1}]}",
         "/messages/0/content/0/type: expected a string, found 1"},
        {"{'role':'user','content':[{'type':'image_url','image_url':{'url':'u','detail':null}}]}",
         "/messages/0/content/0/image_url/detail: expected one of 'auto', 'low', 'high', found "
         "null"},
        {"{'role':'user','content':'a','name':null}",
         "/messages/0/name: expected a string, found null"},
        {"{'role':'assistant','tool_calls':null}",
         "/messages/0/tool_calls: expected an array, found null"},
        {"{'role':'tool','content':'a'}", "/messages/0/tool_call_id: missing: expected a string"},
    };
    expect_rules(request, "{'model':'m','messages':[", "]}", rules, COUNT_OF(rules));
}

Test(chat, settings)
{
    static const rule rules[] = {
        {"'tools':[{'type':'function','function':{'name':'f','parameters':{'type':'object','"
         "properties':{}},'strict':true}}]",
         NULL},
        {"'tools':null", "/tools: expected an array of at most 128 elements, found null"},
        {"'tools':[{'type':'function','function':{'name':''}}]",
         "/tools/0/function/name: expected a string of 1 to 64 characters, found a string of 0 "
         "characters"},
        {"'tools':[{'type':'function','function':{'name':'f','parameters':[]}}]",
         "/tools/0/function/parameters: expected an object, found an array"},
        {"'tool_choice':'required'", NULL},
        {"'tool_choice':{'type':'function','function':{'name':'f'}}", NULL},
        {"'tool_choice':'any'",
         "/tool_choice: expected one of 'auto', 'none', 'required', found 'any'"},
        {"'tool_choice':null",
         "/tool_choice: expected one of 'auto', 'none', 'required', or an object, found null"},
        {"'parallel_tool_calls':false", NULL},
        {"'parallel_tool_calls':null", "/parallel_tool_calls: expected true or false, found null"},
        {"'temperature':2.0,'top_p':0.0,'frequency_penalty':-2.0,'n':128", NULL},
        {"'temperature':null,'stop':null", "{'model':'m','messages':[{'role':'assistant'}]}"},
        {"'temperature':2.01", "/temperature: expected a number from 0.0 to 2.0, found 2.01"},
        {"'top_p':-1", "/top_p: expected a number from 0.0 to 1.0, found -1"},
        {"'frequency_penalty':-3e0",
         "/frequency_penalty: expected a number from -2.0 to 2.0, found -3e0"},
        {"'n':0", "/n: expected an integer from 1 to 128, found 0"},
        {"'stop':'a'", NULL},
        {"'stop':['a','b','c','d']", NULL},
        {"'stop':['a','b','c','d','e']",
         "/stop: expected an array of 1 to 4 elements, found an array of 5"},
        {"'stop':[null]", "/stop/0: expected a string, found null"},
        {"'stop':true", "/stop: expected a string, or an array of 1 to 4 elements, found true"},
        {"'logit_bias':{'50256':-100},'metadata':{'a':''}", NULL},
        {"'logit_bias':{'7':101}",
         "/logit_bias/7: expected an integer from -100 to 100, found 101"},
        {"'metadata':{'a':1}", "/metadata/a: expected a string of at most 512 characters, found 1"},
        {"'service_tier':'flex'", NULL},
        {"'service_tier':'priority'", NULL},
        {"'user':null", "/user: expected a string, found null"},
        {"'user':'u','seed':18446744073709551616,'prediction':{'type':'content','content':['\\n',1."
         "5]}",
         NULL},
    };
    expect_rules(request, "{'model':'m','messages':[{'role':'assistant'}],", "}", rules,
                 COUNT_OF(rules));
}

Test(chat, the_reply)
{
    static const rule rules[] = {
        {"'content':'a','refusal':null},'logprobs':null", NULL},
        {"'content':null,'refusal':'no','tool_calls':[]},'logprobs':{'content':[]}", NULL},
        {"'refusal':null},'logprobs':null",
         "/choices/0/message/content: missing: expected a string"},
        {"'content':'a','refusal':null}", "/choices/0/logprobs: missing: expected an object"},
    };
    expect_rules((test_table){reply_fields, sizeof(chat_reply), true},
                 "{'id':'1','object':'chat.completion','created':7,'model':'m','choices':[{'index':"
                 "0,'message':{'role':'assistant',",
                 ",'finish_reason':'stop'}]}", rules, COUNT_OF(rules));
}
