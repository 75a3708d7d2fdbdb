// Just enough of an SD driver and of FAT16 to keep one small file, /DEMO/COUNT.TXT.
// It looks in the first cluster of a folder only, and takes it that the card works and has room.
#include "demo.h"

#ifndef FILE_NAME
#define FILE_NAME "COUNT   TXT"
#endif

enum { SECTOR_BYTES = 512, START_BLOCK = 0xfe, FOLDER = 0x10, ARCHIVE = 0x20, ROOT = 0 };

typedef struct {
  uint8_t name[11], attributes, unused[12];
  uint16_t date, cluster;
  uint32_t size;
} Entry;

static union {
  uint8_t bytes[SECTOR_BYTES];
  uint16_t links[SECTOR_BYTES / 2];
  Entry entries[SECTOR_BYTES / sizeof(Entry)];
} buffer;

static uint32_t buffered_sector, fat_start, fat_sectors, root_start, data_start, cluster_sectors, folder;

static uint8_t command(uint8_t number, uint32_t argument) {
  spi_exchange(0xff);
  spi_exchange(0x40 | number);
  for (int shift = 24; shift >= 0; shift -= 8) spi_exchange(argument >> shift);
  spi_exchange(number == 0 ? 0x95 : 0x87);  // Only commands 0 and 8 need a true CRC.
  uint8_t reply;
  while ((reply = spi_exchange(0xff)) & 0x80) {}
  return reply;
}

static void skip(unsigned bytes) {
  while (bytes--) spi_exchange(0xff);
}

static void start_dma(unsigned channel, uint32_t trigger, uint16_t increment, const volatile void *from,
                      volatile void *to) {
  descriptors[channel] = (DmaDescriptor){VALID | increment, SECTOR_BYTES, from, to, 0};
  MEMORY_BARRIER();
  DMAC_CHID = channel;
  DMAC_CHCTRLB = trigger | TRIGACT_BEAT;
  DMAC_CHCTRLA = ENABLE;
}

static void read_sector(uint32_t sector) {
  static uint8_t filler;
  filler = 0xff;
  spi_begin(CARD_CS, SPI_12_MHZ);
  command(17, sector);
  while (spi_exchange(0xff) != START_BLOCK) {}
  start_dma(CARD_RX_CHANNEL, TRIGSRC_SPI_RX, DSTINC, &SERCOM_DATA(SPI), &buffer + 1);
  start_dma(CARD_TX_CHANNEL, TRIGSRC_SPI_TX, 0, &filler, &SERCOM_DATA(SPI));
  DMAC_CHID = CARD_RX_CHANNEL;
  while (DMAC_CHCTRLA & ENABLE) {}
  MEMORY_BARRIER();
  skip(2);
  set_pin(CARD_CS, true);
  buffered_sector = sector;
}

static void write_sector(uint32_t sector) {
  spi_begin(CARD_CS, SPI_12_MHZ);
  command(24, sector);
  spi_exchange(START_BLOCK);
  for (unsigned i = 0; i < SECTOR_BYTES; i++) spi_exchange(buffer.bytes[i]);
  skip(3);  // The CRC, and the card's answer.
  while (spi_exchange(0xff) != 0xff) {}
  set_pin(CARD_CS, true);
}

static unsigned read16(unsigned offset) { return buffer.bytes[offset] | buffer.bytes[offset + 1] << 8; }

static uint32_t first_sector(unsigned cluster) {
  return cluster == ROOT ? root_start : data_start + (cluster - 2) * cluster_sectors;
}

static void clear_buffer(void) {
  for (unsigned i = 0; i < SECTOR_BYTES; i++) buffer.bytes[i] = 0;
}

static unsigned allocate_cluster(void) {
  for (unsigned cluster = 0;; cluster++) {
    if (cluster % 256 == 0) read_sector(fat_start + cluster / 256);
    if (buffer.links[cluster % 256] != 0) continue;
    buffer.links[cluster % 256] = 0xffff;
    write_sector(buffered_sector);
    write_sector(buffered_sector + fat_sectors);
    return cluster;
  }
}

// Leaves the entry in the buffer. If there is none of that name, gives the blank one that ends the folder.
static Entry *find(unsigned parent, const char *name) {
  for (unsigned index = 0;; index++) {
    if (index % 16 == 0) read_sector(first_sector(parent) + index / 16);
    Entry *entry = &buffer.entries[index % 16];
    unsigned same = 0;
    while (same < sizeof entry->name && entry->name[same] == name[same]) same++;
    if (same == sizeof entry->name || entry->name[0] == 0) return entry;
  }
}

static void fill_entry(Entry *entry, const char *name, uint8_t attributes, unsigned cluster, uint32_t size) {
  for (unsigned i = 0; i < sizeof entry->name; i++) entry->name[i] = name[i];
  entry->attributes = attributes;
  entry->date = 1 << 5 | 1;
  entry->cluster = cluster;
  entry->size = size;
}

static void link(unsigned parent, const char *name, uint8_t attributes, unsigned cluster, uint32_t size) {
  fill_entry(find(parent, name), name, attributes, cluster, size);
  write_sector(buffered_sector);
}

// The first blank entry ends a folder, so two sectors will do. Blanking all 64 would be most of a test's time.
static void make_folder(void) {
  folder = allocate_cluster();
  clear_buffer();
  write_sector(first_sector(folder) + 1);
  fill_entry(&buffer.entries[0], ".          ", FOLDER, folder, 0);
  fill_entry(&buffer.entries[1], "..         ", FOLDER, ROOT, 0);
  write_sector(first_sector(folder));
  link(ROOT, "DEMO       ", FOLDER, folder, 0);
}

void card_mount(void) {
  spi_begin(CARD_CS, SPI_12_MHZ);
  command(0, 0);
  command(8, 0x1aa);
  skip(4);
  do command(55, 0);
  while (command(41, 1 << 30) != 0);

  read_sector(0);
  read_sector(read16(454) | read16(456) << 16);
  cluster_sectors = buffer.bytes[13];
  fat_start = buffered_sector + read16(14);
  fat_sectors = read16(22);
  root_start = fat_start + 2 * fat_sectors;
  data_start = root_start + read16(17) / 16;

  folder = find(ROOT, "DEMO       ")->cluster;
  if (folder == 0) make_folder();
}

// Leaves the text as it is if there is no file.
void card_load(char *text, unsigned length) {
  unsigned cluster = find(folder, FILE_NAME)->cluster;
  if (cluster == 0) return;
  read_sector(first_sector(cluster));
  for (unsigned i = 0; i < length; i++) text[i] = buffer.bytes[i];
}

void card_save(const char *text, unsigned length) {
  unsigned cluster = find(folder, FILE_NAME)->cluster;
  if (cluster == 0) cluster = allocate_cluster();
  clear_buffer();
  for (unsigned i = 0; i < length; i++) buffer.bytes[i] = text[i];
  write_sector(first_sector(cluster));
  link(folder, FILE_NAME, ARCHIVE, cluster, length);
}
