<system version="1">
  <cpu numaid="0">
    <pci busid="0:1" class="0x060400" link_speed="8 GT/s" link_width="16">
      <pci busid="0:2" class="0x030200" link_speed="16.0 GT/s PCIe" link_width="16"/>
      <pci busid="0:3" class="0x030200" link_speed="16.0 GT/s PCIe" link_width="16"/>
    </pci>
    <pci busid="0:4" class="0x030200" link_speed="16.0 GT/s PCIe" link_width="16"/>
    <nic><net name="ib0" speed="200000"/></nic>
  </cpu>
</system>
