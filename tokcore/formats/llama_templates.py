"""Llama's rank files have no chat template. These write what Meta's `ChatFormat` encodes.

Meta's code encodes a header, each text and each tool call separately. `encode_apart` marks those
places for tokcore; to any other renderer it is undefined, and writes nothing.
"""

from string import Template

_TEMPLATE = Template("""\
{{- '<|begin_of_text|>' }}
{%- for message in messages %}
    {%- set role = {'tool': 'ipython', 'developer': 'system'}.get(message.role, message.role) %}
    {{- '<|$opening|>' + role + '<|$closing|>\\n\\n' }}
    {%- set calls = (message.tool_calls or []) | map(attribute='function') | list %}
    {%- if calls and calls[0].name == 'code_interpreter' %}{{ '$code' }}{% endif %}
    {%- if message.content is string %}
        {{- encode_apart }}{{ message.content }}
    {%- else %}
        {%- for part in message.content or [] %}{{ encode_apart }}{{ part.text }}{% endfor %}
    {%- endif %}
    {%- for call in calls %}
        {{- encode_apart }}
        {%- set keys = call.arguments | list if call.arguments is mapping else [] %}
        {%- if call.name in ('brave_search', 'wolfram_alpha', 'photogen') and keys == ['query'] %}
            {{- call.name ~ '.call(query="' ~ call.arguments.query ~ '")' }}
        {%- elif call.name == 'code_interpreter' and keys == ['code'] %}
            {{- call.arguments.code }}
        {%- else %}
            {%- set given = {'type': 'function', 'name': call.name, 'parameters': call.arguments} %}
            {{- given | tojson(ensure_ascii=true) }}
        {%- endif %}
    {%- endfor %}
    {{- $ending }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|$opening|>assistant<|$closing|>\\n\\n' }}{% endif %}""")

LLAMA3_TEMPLATE = _TEMPLATE.substitute(
    opening="start_header_id", closing="end_header_id", code="<|python_tag|>", ending="'<|eot_id|>'"
)
LLAMA4_TEMPLATE = _TEMPLATE.substitute(
    opening="header_start",
    closing="header_end",
    code="",
    ending="'<|eom|>' if message.tool_calls or role == 'ipython' else '<|eot|>'",
)
