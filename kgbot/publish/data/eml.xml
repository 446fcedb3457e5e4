<?xml version="1.0" encoding="UTF-8"?>
<eml:eml xmlns:eml="eml://ecoinformatics.org/eml-2.1.1" packageId="kgbot-{{ date }}" system="http://gbif.org" scope="system" xml:lang="en">
  <dataset>
    <title>{{ title }}</title>
    <creator><organizationName>{{ creator }}</organizationName></creator>
    <metadataProvider><organizationName>{{ creator }}</organizationName></metadataProvider>
    <pubDate>{{ date }}</pubDate>
    <language>en</language>
    <abstract><para>{{ description }}</para></abstract>
    <intellectualRights>
      <para>This work is licensed under <ulink url="{{ licence_url }}"><citetitle>{{ licence }}</citetitle></ulink>.</para>
    </intellectualRights>
    <contact><organizationName>{{ creator }}</organizationName></contact>
  </dataset>
</eml:eml>
