<?xml version="1.0" encoding="UTF-8"?>
<archive xmlns="http://rs.tdwg.org/dwc/text/" metadata="eml.xml">
  <core rowType="http://rs.tdwg.org/dwc/terms/Taxon" encoding="UTF-8" fieldsTerminatedBy="," fieldsEnclosedBy="&quot;" linesTerminatedBy="\r\n" ignoreHeaderLines="1">
    <files><location>Taxon.csv</location></files>
    <id index="0"/>
    {%- for term in core %}
    <field index="{{ loop.index0 }}" term="{{ term }}"/>
    {%- endfor %}
  </core>
  {%- for name, extension in extensions.items() %}
  <extension rowType="http://rs.gbif.org/terms/1.0/{{ name }}" encoding="UTF-8" fieldsTerminatedBy="," fieldsEnclosedBy="&quot;" linesTerminatedBy="\r\n" ignoreHeaderLines="1">
    <files><location>{{ name }}.csv</location></files>
    <coreid index="0"/>
    {%- for term in extension[1:] %}
    <field index="{{ loop.index }}" term="{{ term }}"/>
    {%- endfor %}
  </extension>
  {%- endfor %}
</archive>
